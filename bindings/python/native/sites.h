// Where `extrae.region(name)` is called. Finding a line reads the function's table of lines, and finding a
// region's number hashes its name and file, so a table of a fixed size remembers both.
#pragma once

#include "arguments.h"

namespace extrae::python {

struct Site {
  PyObject* code;
  Py_ssize_t instruction;
  PyObject* name;
  PyObject* file;
  unsigned line;
  extrae_region_t number;  // 0 until a region of this site is defined
};

// The entry for the running Python code. It is another site's once any code has run. Null if there is no such
// code, or an exception was raised.
Site* find_site(PyObject* name);

// For a host that has started Python anew.
void forget_sites();

}  // namespace extrae::python
