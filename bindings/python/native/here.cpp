#include "here.h"

namespace extrae::python {
namespace {

constinit PyObject* name_thread = nullptr;
constinit PyObject* track_of_task = nullptr;
constinit PyObject* modules = nullptr;
constinit PyObject* asyncio_name = nullptr;
constinit PyObject* get_running_loop = nullptr;

// A failure of ours, such as a RecursionError, must not become the program's.
bool forgive_error() {
  if (PyErr_Occurred() == nullptr) return true;
  if (PyErr_ExceptionMatches(PyExc_Exception) == 0) return false;
  PyErr_Clear();
  return true;
}

// Importing asyncio takes long, and a program that has not done so has no tasks.
bool has_running_loop() {
  if (get_running_loop == nullptr) {
    PyObject* asyncio = PyDict_GetItemWithError(modules, asyncio_name);
    if (asyncio != nullptr) get_running_loop = PyObject_GetAttrString(asyncio, "_get_running_loop");
    if (get_running_loop == nullptr) return false;
  }
  const Owned loop(PyObject_CallNoArgs(get_running_loop));
  return loop && loop.get() != Py_None;
}

}  // namespace

PyObject* set_row_functions(PyObject* /*module*/, Arguments functions) {
  name_thread = Py_NewRef(functions[0]);
  track_of_task = Py_NewRef(functions[1]);
  modules = Py_NewRef(PyImport_GetModuleDict());
  asyncio_name = PyUnicode_InternFromString("asyncio");
  get_running_loop = nullptr;
  return none_unless_raised();
}

bool name_thread_if_new() {
  if (runtime->thread_needs_name() == 0) return true;
  const Owned name(PyObject_CallNoArgs(name_thread));
  if (name) {
    const Text text(name.get());
    if (text.get() != nullptr) runtime->name_this_thread(text.get());
  }
  return forgive_error();
}

bool find_here(extrae_place_t& place) {
  place = {};
  if (!name_thread_if_new()) return false;
  if (has_running_loop()) {
    const Owned track(PyObject_CallNoArgs(track_of_task));
    if (track) place.track = PyLong_AsUnsignedLongLong(track.get());
  }
  return forgive_error();
}

}  // namespace extrae::python
