// extrae.Region. `with` gives __exit__ nothing from __enter__, and threads and tasks may share one object, so
// the object itself remembers who is inside, and whether their entries were recorded.
#include <pthread.h>

#include <array>

#include "here.h"
#include "parts.h"

namespace extrae::python {
namespace {

// A task's fiber track, or a thread's handle, which lacks the top bit.
using Owner = uint64_t;

struct Region {
  PyObject base;
  PyObject* name;
  PyObject* file;
  unsigned line;
  extrae_region_t number;  // 0 until it is needed: defining it would open the raw files
  Owner first_owner;       // the usual case needs no more than this and the depth
  size_t depth;            // of the first owner's recorded entries
  PyObject* others;        // null, or a dict from owners to stacks of bools: was that entry recorded?
  size_t ignored;          // entries that were not recorded, made while no other was open
};

constinit PyTypeObject* region_type = nullptr;
constinit PyObject* file_attribute = nullptr;

Region& region_of(PyObject* object) { return *reinterpret_cast<Region*>(object); }

Owner owner_of(const extrae_place_t& place) { return place.track != 0 ? place.track : pthread_self(); }

bool has_others(const Region& region) { return region.others != nullptr && PyDict_Size(region.others) > 0; }

bool define(Region& region) {
  if (region.number != 0) return true;
  const Text name(region.name);
  if (name.get() == nullptr) return false;
  const Text file(region.file);
  if (file.get() == nullptr) return false;
  region.number = Extrae_define_region(name.get(), file.get(), region.line);
  return true;
}

void push_other(Region& region, Owner owner, bool is_recorded) {
  if (region.others == nullptr) {
    // Making it may run the garbage collector, and so other threads.
    Owned created(PyDict_New());
    if (region.others == nullptr) region.others = created.release();
  }
  const Owned key(PyLong_FromUnsignedLongLong(owner));
  if (region.others == nullptr || !key) return;
  PyObject* flag = is_recorded ? Py_True : Py_False;
  if (PyObject* stack = PyDict_GetItem(region.others, key.get())) {
    PyList_Append(stack, flag);
  } else if (const Owned first{Py_BuildValue("[O]", flag)}) {
    PyDict_SetItem(region.others, key.get(), first.get());
  }
}

// False if the owner has no entry there.
bool pop_other(const Region& region, Owner owner, bool& was_recorded) {
  const Owned key(PyLong_FromUnsignedLongLong(owner));
  PyObject* stack = key ? PyDict_GetItem(region.others, key.get()) : nullptr;
  if (stack == nullptr) return false;
  const Py_ssize_t last = PyList_Size(stack) - 1;
  was_recorded = PyList_GetItem(stack, last) == Py_True;
  if (last == 0) {
    PyDict_DelItem(region.others, key.get());
  } else {
    PySequence_DelItem(stack, last);
  }
  return true;
}

void record_leave(const Region& region, Owner owner) {
  if ((owner & EXTRAE_FIBER_TRACK(0)) == 0) {
    Extrae_leave(region.number);
  } else {
    const extrae_place_t place{owner, 0, EXTRAE_CLOCK_NOW};
    Extrae_leave_at(&place, region.number);
  }
}

PyObject* enter(PyObject* self, Arguments /*none*/) {
  Region& region = region_of(self);
  if (is_closed() && region.depth == 0 && !has_others(region)) {
    ++region.ignored;
    return Py_NewRef(Py_None);
  }
  extrae_place_t place{};
  if (!find_here(place) || !define(region)) return nullptr;
  const Owner owner = owner_of(place);
  const bool is_recorded =
      (place.track == 0 ? Extrae_enter(region.number) : Extrae_enter_at(&place, region.number)) != 0;
  if (is_recorded && !has_others(region) && (region.depth == 0 || region.first_owner == owner)) {
    region.first_owner = owner;
    ++region.depth;
    return Py_NewRef(Py_None);
  }
  // The filter file excludes it, most likely.
  if (region.depth == 0 && !has_others(region)) {
    ++region.ignored;
    return Py_NewRef(Py_None);
  }
  push_other(region, owner, is_recorded);
  return none_unless_raised();
}

PyObject* leave(PyObject* self, Arguments /*exception*/) {
  Region& region = region_of(self);
  // With one owner there is no need to ask who calls. A generator may even be closed by another task.
  if (region.ignored != 0 || has_others(region)) {
    extrae_place_t place{};
    if ((region.depth != 0 || has_others(region)) && !find_here(place)) return nullptr;
    const Owner owner = owner_of(place);
    bool was_recorded = false;
    if (has_others(region) && pop_other(region, owner, was_recorded)) {
      if (was_recorded) record_leave(region, owner);
      return none_unless_raised();
    }
    if (region.ignored != 0 && (region.depth == 0 || region.first_owner != owner)) {
      --region.ignored;
      return none_unless_raised();
    }
  }
  if (region.depth != 0) {
    --region.depth;
    record_leave(region, region.first_owner);
  }
  return none_unless_raised();
}

PyObject* create(PyObject* name, PyObject* file, unsigned line) {
  if (!is_string(name) || !is_string(file)) return nullptr;
  PyObject* self = PyType_GenericAlloc(region_type, 0);
  if (self == nullptr) return nullptr;
  Region& region = region_of(self);
  region.name = Py_NewRef(name);
  region.file = Py_NewRef(file);
  region.line = line;
  return self;
}

PyObject* create_at_caller(PyObject* /*module*/, Arguments arguments) {
  PyFrameObject* frame = PyEval_GetFrame();
  if (frame == nullptr)
    return PyObject_CallFunction(reinterpret_cast<PyObject*>(region_type), "O", arguments[0]);
  const Owned code(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
  const Owned file(PyObject_GetAttr(code.get(), file_attribute));
  return file ? create(arguments[0], file.get(), PyFrame_GetLineNumber(frame)) : nullptr;
}

PyObject* construct(PyTypeObject* /*type*/, PyObject* arguments, PyObject* keywords) {
  static std::array<const char*, 4> names{"name", "file", "line", nullptr};
  const Owned no_file(PyUnicode_FromString(""));
  PyObject* name = nullptr;
  PyObject* file = no_file.get();
  unsigned line = 0;
  if (!no_file || PyArg_ParseTupleAndKeywords(arguments, keywords, "U|UI:Region",
                                              const_cast<char**>(names.data()), &name, &file, &line) == 0) {
    return nullptr;
  }
  return create(name, file, line);
}

void destroy(PyObject* self) {
  const Region& region = region_of(self);
  Py_DECREF(region.name);
  Py_DECREF(region.file);
  Py_XDECREF(region.others);
  auto* type = reinterpret_cast<PyObject*>(Py_TYPE(self));
  PyObject_Free(self);
  Py_DECREF(type);
}

PyObject* decorate(PyObject* self, PyObject* arguments, PyObject* keywords) {
  const Owned decorators(PyImport_ImportModule("extrae._decorators"));
  const Owned bound(decorators ? PyObject_CallMethod(decorators.get(), "decorator_for", "O", self) : nullptr);
  return bound ? PyObject_Call(bound.get(), arguments, keywords) : nullptr;
}

PyObject* reduce(PyObject* self, Arguments /*none*/) {
  const Region& region = region_of(self);
  return Py_BuildValue("O(OOI)", Py_TYPE(self), region.name, region.file, region.line);
}

PyObject* number_of(PyObject* /*module*/, Arguments arguments) {
  if (Py_TYPE(arguments[0]) != region_type) {
    return PyErr_Format(PyExc_TypeError, "expected a Region, not %R", Py_TYPE(arguments[0]));
  }
  Region& region = region_of(arguments[0]);
  return define(region) ? PyLong_FromUnsignedLong(region.number) : nullptr;
}

}  // namespace

bool add_regions(PyObject* module) {
  static std::array methods{method<enter, 0>("__enter__"), method<leave, 3>("__exit__"),
                            method<reduce, 0>("__reduce__"), PyMethodDef{}};
  static std::array slots{
      PyType_Slot{Py_tp_doc,
                  const_cast<char*>("Region(name, file='', line=0)\n--\n\nA named stretch of time: "
                                    "a context manager and a decorator. It may be shared.")},
      PyType_Slot{Py_tp_new, reinterpret_cast<void*>(construct)},
      PyType_Slot{Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
      PyType_Slot{Py_tp_call, reinterpret_cast<void*>(decorate)},
      PyType_Slot{Py_tp_methods, methods.data()},
      PyType_Slot{},
  };
  static PyType_Spec specification{"extrae.Region", sizeof(Region), 0,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots.data()};
  static std::array functions{
      method<create_at_caller, 1>("region",
                                  "region(name, /)\n--\n\nA Region with the caller's file and line."),
      method<number_of, 1>("number_of"), PyMethodDef{}};
  file_attribute = PyUnicode_InternFromString("co_filename");
  if (file_attribute == nullptr) return false;
  region_type = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&specification));
  return region_type != nullptr && PyModule_AddType(module, region_type) == 0 &&
         PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
