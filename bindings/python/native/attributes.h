// Python's keywords and values as attributes. Converting a value may run any code, so do it only for what
// will be recorded, and before deciding anything.
#pragma once

#include <array>

#include "arguments.h"

namespace extrae::python {

// It has no references to other objects, and converting it runs no code.
inline bool is_plain(PyObject* value) {
  return PyLong_CheckExact(value) || PyUnicode_CheckExact(value) || PyFloat_CheckExact(value) ||
         PyBool_Check(value) || value == Py_None;
}

// The texts that it points to must outlive it. The methods return false if they were interrupted.
class Attributes {
 public:
  Attributes() {}  // NOLINT(*-use-equals-default,*-member-init): that would clear the array at each call
  Attributes(const Attributes&) = delete;
  Attributes& operator=(const Attributes&) = delete;
  ~Attributes() {
    if (items_ != first_items_.data()) PyMem_Free(items_);
  }

  // The key must be a str.
  bool add(PyObject* key, PyObject* value);
  // From two tuples of one length, or two nulls.
  bool add_tuples(PyObject* keys, PyObject* values);
  // From the keywords of a Python function.
  bool add_dict(PyObject* keywords);
  bool add(const extrae_attribute_t& attribute);

  const extrae_attribute_t* data() const { return items_; }
  unsigned size() const { return size_; }

 private:
  bool add_text(extrae_key_t key, PyObject* text);
  bool add_value(extrae_key_t key, PyObject* value);
  // Returns the object, borrowed. Null if it is, or if an exception was raised.
  PyObject* keep(PyObject* object);

  static constexpr unsigned kFirstRoom = 8;
  std::array<extrae_attribute_t, kFirstRoom> first_items_;
  extrae_attribute_t* items_ = first_items_.data();
  unsigned size_ = 0;
  unsigned room_ = kFirstRoom;
  Owned kept_;  // null, or a list of the values that were made here
};

}  // namespace extrae::python
