// Each part adds its functions to the module, and returns false if that raised.
#pragma once

#include <Python.h>

namespace extrae::python {

bool add_attributes(PyObject* module);
bool add_calls(PyObject* module);
bool add_control(PyObject* module);
bool add_records(PyObject* module);
bool add_regions(PyObject* module);
bool add_rows(PyObject* module);
bool add_spans(PyObject* module);

}  // namespace extrae::python
