#include "arguments.h"

#include <charconv>
#include <cstring>
#include <string_view>

namespace extrae::python {

bool is_other_string(PyObject* object) {
  if (PyUnicode_Check(object)) return true;
  PyErr_Format(PyExc_TypeError, "expected a str, not %R", Py_TYPE(object));
  return false;
}

int minor_version() {
  const std::string_view version = Py_GetVersion();
  int minor = 0;
  std::from_chars(version.begin() + version.find('.') + 1, version.end(), minor);
  return minor;
}

bool forgive_error() {
  if (PyErr_Occurred() == nullptr) return true;
  if (PyErr_ExceptionMatches(PyExc_Exception) == 0) return false;
  PyErr_Clear();
  return true;
}

Text::Text(PyObject* string) {
  if (!is_string(string)) return;
  Py_ssize_t size = 0;
  const char* plain = PyUnicode_AsUTF8AndSize(string, &size);
  if (plain != nullptr && std::strlen(plain) == static_cast<size_t>(size)) {
    text_ = plain;
    return;
  }
  PyErr_Clear();
  const Owned encoded(PyUnicode_AsEncodedString(string, "utf-8", "backslashreplace"));
  if (!encoded) return;
  escaped_.reset(PyObject_CallMethod(encoded.get(), "replace", "y#y", "", Py_ssize_t{1}, "\\x00"));
  if (escaped_) text_ = PyBytes_AsString(escaped_.get());
}

extrae_place_t Numbers::place(PyObject* tuple) {
  PyObject* track = nullptr;
  PyObject* time = nullptr;
  PyObject* clock = nullptr;
  has_raised_ = has_raised_ || PyArg_UnpackTuple(tuple, "place", 3, 3, &track, &time, &clock) == 0;
  return {any64(track), signed64(time), static_cast<extrae_clock_t>(unsigned32(clock))};
}

uint64_t Numbers::read_large(PyObject* object) {
  const Owned integer(PyNumber_Index(object));
  const uint64_t number = integer ? PyLong_AsUnsignedLongLong(integer.get()) : 0;
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    fits_ = false;
  }
  return number;
}

void Numbers::report_misfit(uint64_t records) {
  if (Extrae_is_recording() == 0) return;
  Extrae_get_interface()->refuse(
      "a number from Python is out of range (types, tasks and tags take 32 unsigned bits, the rest 64); such "
      "calls are dropped and counted",
      records);
}

}  // namespace extrae::python
