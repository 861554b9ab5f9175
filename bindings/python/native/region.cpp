// extrae.Region. `with` gives __exit__ nothing from __enter__, and threads and tasks may share one object, so
// the object itself remembers who is inside, and with which scopes.
#include <pthread.h>

#include <array>

#include "entries.h"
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
  Owner first_owner;       // the usual case needs no more than this and its entries
  Entries entries;
  PyObject* others;  // null, or a dict from owners to capsules of their entries
  size_t ignored;    // entries that were not recorded, made while no other was open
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

Entries* entries_in(PyObject* capsule) {
  return static_cast<Entries*>(PyCapsule_GetPointer(capsule, nullptr));
}

void destroy_entries(PyObject* capsule) {
  Entries* entries = entries_in(capsule);
  entries->release();
  PyMem_Free(entries);
}

void push_other(Region& region, Owner owner, extrae_scope_t scope, PyFrameObject* frame) {
  if (region.others == nullptr) {
    // Making it may run the garbage collector, and so other threads.
    Owned created(PyDict_New());
    if (region.others == nullptr) region.others = created.release();
  }
  const Owned key(PyLong_FromUnsignedLongLong(owner));
  if (region.others == nullptr || !key) return;
  if (PyObject* known = PyDict_GetItem(region.others, key.get())) {
    entries_in(known)->push(scope, frame);
    return;
  }
  auto* entries = static_cast<Entries*>(PyMem_Calloc(1, sizeof(Entries)));
  if (entries == nullptr) return;
  entries->push(scope, frame);
  if (const Owned capsule{PyCapsule_New(entries, nullptr, destroy_entries)}) {
    PyDict_SetItem(region.others, key.get(), capsule.get());
  } else {
    PyMem_Free(entries);
  }
}

void end_entry(const Region& region, Owner owner, const Entries::Taken& entry) {
  if ((owner & EXTRAE_FIBER_TRACK(0)) == 0) {
    Extrae_end_scope(region.number, entry.scope);
  } else {
    runtime->end_scope_on(owner, region.number, entry.scope);
  }
}

// False if the owner has no entry there.
bool leave_other(const Region& region, Owner owner, PyFrameObject* frame) {
  const Owned key(PyLong_FromUnsignedLongLong(owner));
  PyObject* capsule = key ? PyDict_GetItem(region.others, key.get()) : nullptr;
  if (capsule == nullptr) return false;
  const Entries::Taken entry = entries_in(capsule)->take(frame);
  if (entries_in(capsule)->empty()) PyDict_DelItem(region.others, key.get());
  end_entry(region, owner, entry);
  return true;
}

bool is_open(const Region& region) { return !region.entries.empty() || has_others(region); }

PyObject* enter(PyObject* self, Arguments /*none*/) {
  Region& region = region_of(self);
  if (is_closed() && !is_open(region)) {
    ++region.ignored;
    return Py_NewRef(Py_None);
  }
  extrae_place_t place{};
  if (!find_here(place) || !define(region)) return nullptr;
  // Asking for the frame may run the garbage collector, so it comes before any decision.
  PyFrameObject* frame = is_open(region) ? PyEval_GetFrame() : nullptr;
  const Owner owner = owner_of(place);
  const extrae_scope_t scope = place.track == 0 ? Extrae_begin_scope(region.number)
                                                : runtime->begin_scope_on(place.track, region.number);
  if (!is_open(region)) {
    // The filter file excludes it, most likely.
    if (scope == 0) {
      ++region.ignored;
      return Py_NewRef(Py_None);
    }
    region.first_owner = owner;
  } else if (region.entries.empty() || region.first_owner != owner) {
    push_other(region, owner, scope, frame);
    return none_unless_raised();
  }
  return region.entries.push(scope, frame) ? Py_NewRef(Py_None) : nullptr;
}

PyObject* leave(PyObject* self, Arguments /*exception*/) {
  Region& region = region_of(self);
  PyFrameObject* frame = region.entries.has_several() || has_others(region) ? PyEval_GetFrame() : nullptr;
  // With one owner there is no need to ask who calls. A generator may even be closed by another task.
  if (region.ignored != 0 || has_others(region)) {
    extrae_place_t place{};
    if (is_open(region) && !find_here(place)) return nullptr;
    const Owner owner = owner_of(place);
    if (has_others(region) && leave_other(region, owner, frame)) return none_unless_raised();
    if (region.ignored != 0 && (region.entries.empty() || region.first_owner != owner)) {
      --region.ignored;
      return none_unless_raised();
    }
  }
  if (!region.entries.empty()) end_entry(region, region.first_owner, region.entries.take(frame));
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
  Region& region = region_of(self);
  region.entries.release();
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

// These two are for a caller that keeps the entry itself, which is None, a scope, or a track and a scope. The
// first argument must be a Region.
PyObject* begin_call(PyObject* /*module*/, Arguments arguments) {
  if (is_closed()) return Py_NewRef(Py_None);
  Region& region = region_of(arguments[0]);
  extrae_place_t place{};
  if (!find_here(place) || !define(region)) return nullptr;
  if (place.track == 0) return PyLong_FromUnsignedLongLong(Extrae_begin_scope(region.number));
  return Py_BuildValue("KK", place.track, runtime->begin_scope_on(place.track, region.number));
}

PyObject* end_call(PyObject* /*module*/, Arguments arguments) {
  const extrae_region_t region = region_of(arguments[0]).number;
  PyObject* entry = arguments[1];
  if (PyLong_CheckExact(entry)) {
    Extrae_end_scope(region, PyLong_AsUnsignedLongLongMask(entry));
  } else if (entry != Py_None) {
    unsigned long long track = 0;
    unsigned long long scope = 0;
    if (PyArg_ParseTuple(entry, "KK", &track, &scope) == 0) return nullptr;
    runtime->end_scope_on(track, region, scope);
  }
  return Py_NewRef(Py_None);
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
      method<number_of, 1>("number_of"), method<begin_call, 1>("begin_call"), method<end_call, 2>("end_call"),
      PyMethodDef{}};
  file_attribute = PyUnicode_InternFromString("co_filename");
  if (file_attribute == nullptr) return false;
  region_type = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&specification));
  return region_type != nullptr && PyModule_AddType(module, region_type) == 0 &&
         PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
