// `with` binds __enter__ and __exit__ anew each time. Python's bound methods are known to the garbage
// collector, and making two costs more than recording the region. These come from a free list.
#pragma once

#include <Python.h>

namespace extrae::python {

// Makes Region's method `name` bind cheaply to `function`, for regions that the garbage collector does not
// track. Any other use gets the method itself, which must do the same. False if an exception was raised.
bool bind_cheaply(PyTypeObject* type, const char* name, PyObject* (*function)(PyObject* self));

bool define_with_method_types();

}  // namespace extrae::python
