// `with` gives __exit__ nothing from __enter__, and threads and tasks may share one Region, so the object
// itself remembers its open calls.
#include "region.h"

#include <algorithm>
#include <array>

#include "free_list.h"
#include "objects.h"
#include "parts.h"
#include "with_methods.h"

namespace extrae::python {
namespace {

constinit PyTypeObject* region_type = nullptr;
constinit FreeList<Region> free_regions;
constinit PyObject* empty_text = nullptr;

Region& region_of(PyObject* object) { return *reinterpret_cast<Region*>(object); }

// The garbage collector does not track it yet.
Region* create(PyObject* name) {
  Region* region = free_regions.take();
  if (region == nullptr) region = PyObject_GC_New(Region, region_type);
  if (region == nullptr) return nullptr;
  region->name = Py_NewRef(name);
  region->file = region->category = region->keys = region->values = nullptr;
  region->gate = runtime->gate;
  region->site = nullptr;
  region->line = region->number = 0;
  region->latest_call = nullptr;
  region->ignored = 0;
  region->is_tracked = false;
  return region;
}

void destroy(PyObject* self) {
  Region& region = region_of(self);
  if (region.is_tracked) PyObject_GC_UnTrack(self);
  while (Call* call = region.latest_call) {
    remove<&Call::in_owner>(region.latest_call, *call);
    Py_DECREF(&call->base);
  }
  Py_DECREF(region.name);
  Py_XDECREF(region.file);
  Py_XDECREF(region.category);
  Py_XDECREF(region.keys);
  Py_XDECREF(region.values);
  free_regions.give(&region, PyObject_GC_Del);
}

int traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(region_of(self).values);
  return 0;
}

// Takes the reference to `values`. Only one that is not plain can lead back to the region.
void set_attributes(Region& region, PyObject* keys, PyObject* values, bool are_plain) {
  region.keys = Py_NewRef(keys);
  region.values = values;
  region.is_tracked = !are_plain;
  if (region.is_tracked) PyObject_GC_Track(&region);
}

// Gives it the file and line of the running code. False if an exception was raised.
bool locate(Region& region) {
  Site* site = find_site(region.name);
  if (site == nullptr && !forgive_error()) return false;
  if (region.file != nullptr) return true;  // another thread was faster
  region.file = Py_NewRef(site != nullptr ? site->file : empty_text);
  if (site != nullptr) {
    region.site = site;
    region.line = site->line;
    region.number = site->number;
  }
  return true;
}

Call* begin(Region& region, const extrae_attribute_t* extra = nullptr) {
  if (is_closed(region.gate)) return begin_unrecorded_call();
  Attributes attributes;
  if (!prepare(region, attributes)) return nullptr;
  if (extra != nullptr) attributes.add(*extra);
  return begin_call(region.number, attributes);
}

PyObject* enter(PyObject* self) {
  Region& region = region_of(self);
  if (!has_started() && region.latest_call == nullptr) {
    ++region.ignored;
    return Py_NewRef(Py_None);
  }
  if (region.file == nullptr && !is_closed() && !locate(region)) return nullptr;
  // Getting a frame costs time, so the first call does without one: it is the call that no other fits.
  auto* frame = reinterpret_cast<PyObject*>(region.latest_call != nullptr ? PyEval_GetFrame() : nullptr);
  Call* call = begin(region);
  if (call == nullptr) return nullptr;
  call->owner = &region;
  call->frame = frame;
  Py_XINCREF(frame);
  push<&Call::in_owner>(region.latest_call, *call);
  return Py_NewRef(Py_None);
}

// Generators and greenlets may leave in any order, so an exit finds its call by the frame that runs the
// `with`. Null if the row has none.
Call* find_call(const Region& region, const Row& row, const PyObject* frame) {
  Call* made_by_helper = nullptr;
  Call* first = nullptr;
  for (Call* call = row.innermost; call != nullptr; call = call->in_row.earlier) {
    if (call->owner != &region) continue;
    if (call->frame == frame) return call;
    // A function such as ExitStack.enter_context has returned, and another will make the exit.
    const bool has_returned = call->frame == nullptr || Py_REFCNT(call->frame) == 1;
    if (made_by_helper == nullptr && has_returned) made_by_helper = call;
    first = call;
  }
  return made_by_helper != nullptr ? made_by_helper : first;
}

// Null if the exit is that of an ignored entry, or an exception was raised.
[[gnu::noinline]] Call* choose_call(Region& region) {
  const auto* frame = reinterpret_cast<PyObject*>(PyEval_GetFrame());
  const Row* row = find_row();
  if (row == nullptr) return nullptr;
  if (Call* call = find_call(region, *row, frame)) return call;
  // Another task may close a generator.
  for (Call* call = region.latest_call; call != nullptr; call = call->in_owner.earlier) {
    if (call->frame == frame || (region.ignored == 0 && call->in_owner.earlier == nullptr)) return call;
  }
  if (region.ignored != 0) --region.ignored;
  return nullptr;
}

PyObject* leave(PyObject* self) {
  Region& region = region_of(self);
  Call* call = region.latest_call;
  if (call == nullptr) {
    if (region.ignored != 0) --region.ignored;
    return Py_NewRef(Py_None);
  }
  // With one entry there is no need to ask who calls.
  if (region.ignored != 0 || call->in_owner.earlier != nullptr) call = choose_call(region);
  if (call == nullptr) return none_unless_raised();
  remove<&Call::in_owner>(region.latest_call, *call);
  end_call(*call);
  Py_DECREF(&call->base);
  return Py_NewRef(Py_None);
}

template <PyObject* (*Function)(PyObject*)>
PyObject* without_arguments(PyObject* self, Arguments /*unused*/) {
  return Function(self);
}

// extrae.region. While tracing is off the caller's line is left for the region's first use to find.
PyObject* create_at_caller(PyObject* /*module*/, PyObject* const* arguments, Py_ssize_t count,
                           PyObject* keys) {
  if (count != 1)
    return PyErr_Format(PyExc_TypeError, "expected a name and keywords, got %zd arguments", count);
  Region* region = is_string(arguments[0]) ? create(arguments[0]) : nullptr;
  if (region == nullptr) return nullptr;
  Owned self(&region->base);
  if (!is_closed() && !locate(*region)) return nullptr;
  if (keys != nullptr) {
    const Arguments given(arguments + 1, Py_SIZE(keys));
    PyObject* values = PyTuple_New(Py_SIZE(keys));
    if (values == nullptr) return nullptr;
    for (Py_ssize_t index = 0; PyObject * value : given) PyTuple_SetItem(values, index++, Py_NewRef(value));
    set_attributes(*region, keys, values, std::ranges::all_of(given, is_plain));
  }
  return self.release();
}

PyObject* construct(PyTypeObject* /*type*/, PyObject* arguments, PyObject* keywords) {
  static std::array<const char*, 5> names{"name", "file", "line", "category", nullptr};
  PyObject* name = nullptr;
  PyObject* file = empty_text;
  unsigned line = 0;
  PyObject* category = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "U|UIO:Region", const_cast<char**>(names.data()),
                                  &name, &file, &line, &category) == 0) {
    return nullptr;
  }
  const Text category_text(category != Py_None ? category : empty_text);
  Region* region = category_text.get() != nullptr ? create(name) : nullptr;
  if (region == nullptr) return nullptr;
  region->file = Py_NewRef(file);
  region->line = line;
  if (*category_text.get() != '\0') {
    region->category = Py_NewRef(category);
    region->gate = Extrae_category_gate(category_text.get());
  }
  return &region->base;
}

// The original's attributes come first, so that the keywords replace them.
PyObject* with_attributes(Region& original, PyObject* keywords) {
  // The copies have no place of their own to remember the number in.
  if (original.number == 0 && !is_closed(original.gate)) {
    if ((original.file == nullptr && !locate(original)) || !define(original)) return nullptr;
  }
  const Py_ssize_t known = original.keys != nullptr ? Py_SIZE(original.keys) : 0;
  const Py_ssize_t count = known + (keywords != nullptr ? PyDict_Size(keywords) : 0);
  const Owned keys(PyTuple_New(count));
  Owned values(keys ? PyTuple_New(count) : nullptr);
  Region* region = values ? create(original.name) : nullptr;
  if (region == nullptr) return nullptr;
  region->file = Py_XNewRef(original.file);
  region->category = Py_XNewRef(original.category);
  region->gate = original.gate;
  region->line = original.line;
  region->number = original.number;
  bool are_plain = true;
  for (Py_ssize_t index = 0, position = 0; index < count; ++index) {
    PyObject* key = index < known ? PyTuple_GetItem(original.keys, index) : nullptr;
    PyObject* value = index < known ? PyTuple_GetItem(original.values, index) : nullptr;
    if (index >= known) PyDict_Next(keywords, &position, &key, &value);
    PyTuple_SetItem(keys.get(), index, Py_NewRef(key));
    PyTuple_SetItem(values.get(), index, Py_NewRef(value));
    are_plain = are_plain && is_plain(value);
  }
  set_attributes(*region, keys.get(), values.release(), are_plain);
  return &region->base;
}

PyObject* call_region(PyObject* self, PyObject* arguments, PyObject* keywords) {
  Region& region = region_of(self);
  if (Py_SIZE(arguments) == 0) return with_attributes(region, keywords);
  if (Py_SIZE(arguments) > 1 || (keywords != nullptr && PyDict_Size(keywords) != 0)) {
    return PyErr_Format(PyExc_TypeError, "expected either a function to decorate or keywords");
  }
  if (region.file == nullptr && !locate(region)) return nullptr;
  const Owned decorators(PyImport_ImportModule("extrae._decorators"));
  if (!decorators) return nullptr;
  return PyObject_CallMethod(decorators.get(), "decorate", "OO", self, PyTuple_GetItem(arguments, 0));
}

PyObject* reduce(PyObject* self, Arguments /*none*/) {
  const Region& region = region_of(self);
  Owned bare(Py_BuildValue("O(OOIO)", Py_TYPE(self), region.name,
                           region.file != nullptr ? region.file : empty_text, region.line,
                           region.category != nullptr ? region.category : Py_None));
  if (!bare || region.keys == nullptr) return bare.release();
  const Owned values(PyImport_ImportModule("extrae._values"));
  const Owned restore(values ? PyObject_GetAttrString(values.get(), "restore_region") : nullptr);
  return restore ? Py_BuildValue("O(OOO)", restore.get(), bare.get(), region.keys, region.values) : nullptr;
}

// These two are for a caller that keeps the call itself. It is None while tracing is off.
PyObject* begin_call_of(PyObject* /*module*/, PyObject* object) {
  if (!has_started()) return Py_NewRef(Py_None);
  Region* region = as_region(object);
  return region != nullptr ? reinterpret_cast<PyObject*>(begin(*region)) : nullptr;
}

// The second argument is how many nanoseconds the task has waited.
PyObject* begin_task(PyObject* /*module*/, Arguments arguments) {
  if (!has_started()) return Py_NewRef(Py_None);
  Region* region = as_region(arguments[0]);
  if (region == nullptr) return nullptr;
  Numbers numbers;
  const extrae_attribute_t queued{
      EXTRAE_QUEUED_KEY, EXTRAE_INTEGER, {.integer = numbers.signed64(arguments[1])}, 0};
  return numbers.are_usable() ? reinterpret_cast<PyObject*>(begin(*region, &queued)) : none_unless_raised();
}

}  // namespace

Region* as_region(PyObject* object) { return checked_cast<Region>(object, region_type); }

bool define(Region& region) {
  if (region.number != 0) return true;
  const Text name(region.name);
  if (name.get() == nullptr) return false;
  const Text file(region.file != nullptr ? region.file : empty_text);
  if (file.get() == nullptr) return false;
  const Text category(region.category != nullptr ? region.category : empty_text);
  if (category.get() == nullptr) return false;
  region.number = Extrae_define_region_in(category.get(), name.get(), file.get(), region.line);
  Site* site = region.site;
  if (site != nullptr && site->name == region.name && site->file == region.file &&
      site->line == region.line) {
    site->number = region.number;
  }
  return true;
}

bool add_regions(PyObject* module) {
  static std::array methods{method<without_arguments<enter>, 0>("__enter__"),
                            method<without_arguments<leave>, 3>("__exit__"), method<reduce, 0>("__reduce__"),
                            PyMethodDef{}};
  static std::array slots{
      PyType_Slot{
          Py_tp_doc,
          const_cast<char*>("Region(name, file='', line=0, category=None)\n--\n\nA named stretch of time: "
                            "a context manager and a decorator. It may be shared. Calling it with "
                            "keywords gives the same region with those attributes.")},
      slot(Py_tp_new, construct),
      slot(Py_tp_dealloc, destroy),
      slot(Py_tp_traverse, traverse),
      slot(Py_tp_call, call_region),
      PyType_Slot{Py_tp_methods, methods.data()},
      PyType_Slot{},
  };
  static PyType_Spec specification{"extrae.Region", sizeof(Region), 0,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, slots.data()};
  static std::array functions{
      PyMethodDef{"region", as_method(create_at_caller), METH_FASTCALL | METH_KEYWORDS,
                  "region(name, /, **attributes)\n--\n\nA Region with the caller's file and line."},
      PyMethodDef{"begin_call", begin_call_of, METH_O, nullptr}, method<begin_task, 2>("begin_task"),
      PyMethodDef{}};
  // A host may have started Python anew.
  forget_sites();
  free_regions = {};
  empty_text = PyUnicode_FromString("");
  if (empty_text == nullptr || !define_with_method_types()) return false;
  region_type = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&specification));
  return region_type != nullptr && bind_cheaply(region_type, "__enter__", enter) &&
         bind_cheaply(region_type, "__exit__", leave) && PyModule_AddType(module, region_type) == 0 &&
         PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
