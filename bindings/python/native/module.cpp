// extrae._native, whose functions extrae/_native.pyi lists.
#include <initializer_list>

#include "extrae/version.h"
#include "here.h"
#include "parts.h"

PyMODINIT_FUNC PyInit__native() {  // NOLINT(readability-identifier-naming,*-reserved-identifier,cert-dcl*)
  using namespace extrae::python;
  runtime = Extrae_get_interface();
  if (runtime->size < sizeof *runtime) {
    return PyErr_Format(PyExc_ImportError, "this process has loaded a libextrae.so.1 older than %s",
                        EXTRAE_SDK_VERSION);
  }
  static PyModuleDef definition{
      PyModuleDef_HEAD_INIT, "extrae._native", nullptr, -1, nullptr, nullptr, nullptr, nullptr, nullptr};
  Owned module(PyModule_Create(&definition));
  if (!module) return nullptr;
  for (const auto add :
       {add_attributes, add_calls, add_control, add_records, add_regions, add_rows, add_spans}) {
    if (!add(module.get())) return nullptr;
  }
  const bool is_whole = PyModule_AddStringConstant(module.get(), "VERSION", EXTRAE_SDK_VERSION) == 0;
  return is_whole ? module.release() : nullptr;
}
