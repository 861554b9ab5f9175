#include "here.h"

#include <array>

#include "objects.h"
#include "parts.h"

namespace extrae::python {
namespace {

// Fiber tracks, in a range that the ids of Java's virtual threads and of spans do not reach.
constinit extrae_track_t next_track = 0xC000'0000'0000'0000;

constinit PyTypeObject* row_type = nullptr;
constinit PyObject* name_of_thread = nullptr;
constinit PyObject* row_of_task = nullptr;
constinit PyObject* modules = nullptr;
constinit PyObject* asyncio_name = nullptr;
constinit PyObject* current_task = nullptr;
constinit PyObject* get_running_loop = nullptr;
// Its C function and first argument, if it is one: every record asks it.
constinit PyCFunction get_running_loop_in_c = nullptr;
constinit PyObject* its_module = nullptr;
// Before 3.14, the dict of each loop's running task. It usually gives the answer, and sooner than asking for
// the running loop, which before 3.12 makes a system call.
constinit PyObject* running_tasks = nullptr;

// The thread that asked last. Ids are not used again, and its state keeps the row alive.
constinit uint64_t last_thread = UINT64_MAX;
constinit Row* row_of_last_thread = nullptr;

Row* as_row(PyObject* object) { return reinterpret_cast<Row*>(object); }
PyObject* as_object(Row* row) { return reinterpret_cast<PyObject*>(row); }

void destroy(PyObject* self) {
  const Row* row = as_row(self);
  if (row == row_of_last_thread) last_thread = UINT64_MAX;
  Py_XDECREF(row->name);
  Py_XDECREF(as_object(row->coroutine));
  Py_XDECREF(row->last_task);
  Py_XDECREF(as_object(row->row_of_last_task));
  free_object(self);
}

[[gnu::noinline]] Row* find_other_thread(uint64_t id) {
  PyObject* state = PyThreadState_GetDict();
  if (state == nullptr) return as_row(PyErr_NoMemory());
  auto* key = reinterpret_cast<PyObject*>(row_type);
  PyObject* row = PyDict_GetItem(state, key);
  if (row == nullptr) {
    const Owned created(PyType_GenericAlloc(row_type, 0));
    if (!created || PyDict_SetItem(state, key, created.get()) != 0) return nullptr;
    row = created.get();
  }
  last_thread = id;
  return row_of_last_thread = as_row(row);
}

// Importing asyncio takes long, and a program that has not done so has no tasks.
bool has_asyncio() {
  if (get_running_loop != nullptr) return true;
  PyObject* asyncio = PyDict_GetItemWithError(modules, asyncio_name);
  if (asyncio == nullptr) return false;
  current_task = PyObject_GetAttrString(asyncio, "current_task");
  if (current_task != nullptr) get_running_loop = PyObject_GetAttrString(asyncio, "_get_running_loop");
  if (get_running_loop == nullptr) return false;
  if (minor_version() < 14) {
    const Owned tasks(PyObject_GetAttrString(asyncio, "tasks"));
    Owned running(tasks ? PyObject_GetAttrString(tasks.get(), "_current_tasks") : nullptr);
    if (running && PyDict_Check(running.get())) running_tasks = running.release();
    PyErr_Clear();
  }
  if (PyCFunction_Check(get_running_loop) && PyCFunction_GetFlags(get_running_loop) == METH_NOARGS) {
    get_running_loop_in_c = PyCFunction_GetFunction(get_running_loop);
    its_module = PyCFunction_GetSelf(get_running_loop);
  }
  return true;
}

// Null for the loop's callbacks, which belong to no task, and if an exception was raised.
[[gnu::noinline]] Row* find_task(Row& thread, PyObject* loop) {
  const Owned task(PyObject_CallFunctionObjArgs(current_task, loop, nullptr));
  if (!task || task.get() == Py_None) return nullptr;
  // While we hold an object's plain weak reference, this gives the very same.
  Owned reference(PyWeakref_NewRef(task.get(), nullptr));
  if (!reference) return nullptr;
  if (reference.get() == thread.last_task) return thread.row_of_last_task;
  Owned row(PyObject_CallFunctionObjArgs(row_of_task, task.get(), nullptr));
  if (!row || checked_cast<Row>(row.get(), row_type) == nullptr) return nullptr;
  thread.address_of_last_task = task.get();
  const Owned earlier_task(std::exchange(thread.last_task, reference.release()));
  const Owned earlier_row(as_object(std::exchange(thread.row_of_last_task, as_row(row.release()))));
  return thread.row_of_last_task;
}

bool runs_last_task(const Row& thread) {
  PyObject* task = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(running_tasks, &position, nullptr, &task) != 0;) {
    if (task == thread.address_of_last_task)
      return Owned(PyWeakref_NewRef(task, nullptr)).get() == thread.last_task;
  }
  return false;
}

[[gnu::noinline]] Row* find_row_with_asyncio(Row& thread, Row& outside_tasks) {
  if (running_tasks != nullptr && runs_last_task(thread)) return thread.row_of_last_task;
  const Owned loop(get_running_loop_in_c != nullptr ? get_running_loop_in_c(its_module, nullptr)
                                                    : PyObject_CallNoArgs(get_running_loop));
  if (loop.get() == Py_None) return &outside_tasks;
  if (Row* task = loop ? find_task(thread, loop.get()) : nullptr) return task;
  return forgive_error() ? &outside_tasks : nullptr;
}

[[gnu::noinline]] bool name_thread() {
  const Owned name(PyObject_CallNoArgs(name_of_thread));
  if (name) {
    const Text text(name.get());
    if (text.get() != nullptr) runtime->name_this_thread(text.get());
  }
  return forgive_error();
}

PyObject* set_row_functions(PyObject* /*module*/, Arguments functions) {
  name_of_thread = Py_NewRef(functions[0]);
  row_of_task = Py_NewRef(functions[1]);
  modules = Py_NewRef(PyImport_GetModuleDict());
  asyncio_name = PyUnicode_InternFromString("asyncio");
  // A host may have started Python anew.
  get_running_loop = nullptr;
  get_running_loop_in_c = nullptr;
  running_tasks = nullptr;
  last_thread = UINT64_MAX;
  return none_unless_raised();
}

// For the child of a fork, where asyncio has no running loop but keeps its running tasks.
PyObject* forget_task(PyObject* /*module*/, Arguments /*none*/) {
  if (Row* thread = find_thread()) thread->address_of_last_task = nullptr;
  return none_unless_raised();
}

PyObject* new_row(PyObject* /*module*/, Arguments arguments) {
  const Text text(arguments[0]);
  Owned name(text.get() != nullptr ? PyBytes_FromString(text.get()) : nullptr);
  Row* row = name ? as_row(PyType_GenericAlloc(row_type, 0)) : nullptr;
  if (row == nullptr) return nullptr;
  row->track = next_track++;
  row->name = name.release();
  return as_object(row);
}

PyObject* would_record_on_thread(PyObject* /*module*/, Arguments /*none*/) {
  if (!has_started()) return Py_NewRef(Py_False);
  const Row* row = find_row();
  return row != nullptr ? PyBool_FromLong(row->track == 0 ? 1 : 0) : nullptr;
}

// Takes the row of the coroutine that the thread runs from now on, or None, and returns the one before.
PyObject* switch_row(PyObject* /*module*/, Arguments arguments) {
  Row* row = nullptr;
  if (arguments[0] != Py_None) {
    row = checked_cast<Row>(arguments[0], row_type);
    if (row == nullptr) return nullptr;
  }
  Row* thread = find_thread();
  if (thread == nullptr) return nullptr;
  Py_XINCREF(as_object(row));
  Row* earlier = std::exchange(thread->coroutine, row);
  return earlier != nullptr ? as_object(earlier) : Py_NewRef(Py_None);
}

}  // namespace

Row* find_thread() {
  const uint64_t id = PyThreadState_GetID(PyThreadState_Get());
  return id == last_thread ? row_of_last_thread : find_other_thread(id);
}

Row* find_row() {
  Row* thread = find_thread();
  if (thread == nullptr) return nullptr;
  Row* outside_tasks = thread->coroutine != nullptr ? thread->coroutine : thread;
  if (running_tasks != nullptr && PyDict_Size(running_tasks) == 0) return outside_tasks;
  if (has_asyncio()) return find_row_with_asyncio(*thread, *outside_tasks);
  return forgive_error() ? outside_tasks : nullptr;
}

bool name_thread_if_new() { return runtime->thread_needs_name() == 0 || name_thread(); }

bool name_if_new(Row& row) {
  if (!name_thread_if_new()) return false;
  if (row.track != 0) name_track_if_new(row);
  return true;
}

bool find_here(extrae_place_t& place) {
  Row* row = find_row();
  if (row == nullptr) return false;
  place = {row->track, 0, EXTRAE_CLOCK_NOW};
  return name_if_new(*row);
}

bool add_rows(PyObject* module) {
  static std::array slots{slot(Py_tp_dealloc, destroy), PyType_Slot{}};
  static std::array functions{method<set_row_functions, 2>("set_row_functions"),
                              method<new_row, 1>("new_row"),
                              method<forget_task, 0>("forget_task"),
                              method<would_record_on_thread, 0>("would_record_on_thread"),
                              method<switch_row, 1>("switch_row"),
                              PyMethodDef{}};
  row_type = private_type("extrae._native.Row", sizeof(Row), slots);
  return row_type != nullptr && PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
