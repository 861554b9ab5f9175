// Python values as the runtime's. A wrong type raises TypeError, whether or not tracing is on. A number that
// does not fit raises nothing, since it depends on the data: the record is dropped, reported and counted.
#pragma once

#include <Python.h>

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "extrae/interface.h"

namespace extrae::python {

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Owned = std::unique_ptr<PyObject, Release>;

// UTF-8, with escapes for lone surrogates and NULs. It lives as long as the string and this object do.
class Text {
 public:
  explicit Text(PyObject* string);
  // Null if an exception was raised.
  const char* get() const { return text_; }
  // What holds the bytes, or null if the string does.
  PyObject* copy() const { return escaped_.get(); }

 private:
  const char* text_ = nullptr;
  Owned escaped_;
};

// Raises TypeError if it is not.
bool is_other_string(PyObject* object);
inline bool is_string(PyObject* object) { return PyUnicode_CheckExact(object) || is_other_string(object); }

// A failure of ours, such as a RecursionError, must not become the program's. False if the exception is an
// interruption, such as KeyboardInterrupt, and so stays.
bool forgive_error();

// Such as 11 in Python 3.11.
int minor_version();

// A hash of an address, for a table of up to 65,536 entries.
inline size_t spread(uint64_t address) { return address * 0x9E37'79B9'7F4A'7C15 >> 48; }

// Converts one call's numbers, and remembers the first failure.
class Numbers {
 public:
  uint32_t unsigned32(PyObject* object) {
    int overflow = 0;
    const long long number = read(object, overflow);
    fits_ = fits_ && overflow == 0 && std::in_range<uint32_t>(number);
    return static_cast<uint32_t>(number);
  }

  int64_t signed64(PyObject* object) {
    int overflow = 0;
    const long long number = read(object, overflow);
    fits_ = fits_ && overflow == 0;
    return number;
  }

  // Signed or unsigned.
  uint64_t any64(PyObject* object) {
    int overflow = 0;
    const long long number = read(object, overflow);
    return overflow == 0 ? static_cast<uint64_t>(number) : read_large(object);
  }

  // From a tuple of track, time and clock.
  extrae_place_t place(PyObject* tuple);

  // If they are not, an exception is set or the loss of `records` is reported.
  bool are_usable(uint64_t records = 1) const {
    if (!has_raised_ && !fits_) report_misfit(records);
    return !has_raised_ && fits_;
  }

 private:
  long long read(PyObject* object, int& overflow) {
    if (has_raised_) return 0;
    const long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
    has_raised_ = number == -1 && PyErr_Occurred() != nullptr;
    return number;
  }
  uint64_t read_large(PyObject* object);
  static void report_misfit(uint64_t records);

  bool has_raised_ = false;
  bool fits_ = true;
};

// The result of a call that returns nothing, and may have raised.
inline PyObject* none_unless_raised() { return PyErr_Occurred() != nullptr ? nullptr : Py_NewRef(Py_None); }

using Arguments = std::span<PyObject* const>;

// The detour is how a compiler is told that the cast is meant.
template <typename Function>
PyCFunction as_method(Function* function) {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

// An entry of a method table, for a function of exactly `Count` positional arguments.
template <PyObject* (*Function)(PyObject*, Arguments), Py_ssize_t Count>
PyMethodDef method(const char* name, const char* documentation = nullptr) {
  const auto checked = +[](PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
    if (count != Count) return PyErr_Format(PyExc_TypeError, "expected %zd arguments, got %zd", Count, count);
    return Function(self, {arguments, Count});
  };
  return {name, as_method(checked), METH_FASTCALL, documentation};
}

}  // namespace extrae::python
