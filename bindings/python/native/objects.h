// Defines the extension's types.
#pragma once

#include <Python.h>

#include <span>

namespace extrae::python {

template <typename Function>
PyType_Slot slot(int id, Function* function) {
  return {id, reinterpret_cast<void*>(function)};
}

// A type that only the extension makes objects of. `slots` ends with an empty one. Null if that raised.
inline PyTypeObject* private_type(const char* name, size_t size, std::span<PyType_Slot> slots,
                                  unsigned flags = 0) {
  flags |= Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
  PyType_Spec specification{name, static_cast<int>(size), 0, flags, slots.data()};
  return reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&specification));
}

// The last step of a tp_dealloc.
inline void free_object(PyObject* object, void (*release)(void*) = PyObject_Free) {
  auto* type = reinterpret_cast<PyObject*>(Py_TYPE(object));
  release(object);
  Py_DECREF(type);
}

// Null, with a TypeError, if the object has another type.
template <typename Object>
Object* checked_cast(PyObject* object, PyTypeObject* type) {
  if (Py_TYPE(object) == type) return reinterpret_cast<Object*>(object);
  PyErr_Format(PyExc_TypeError, "expected %R, not %R", type, Py_TYPE(object));
  return nullptr;
}

}  // namespace extrae::python
