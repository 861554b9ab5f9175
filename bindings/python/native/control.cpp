// The calls that steer a run or name things.
#include <array>
#include <string_view>

#include "extrae/extrae.h"
#include "here.h"
#include "parts.h"

namespace extrae::python {
namespace {

// For what may wait for the merger or for other tasks.
template <typename Call>
int without_gil(Call call) {
  PyThreadState* state = PyEval_SaveThread();
  const int result = call();
  PyEval_RestoreThread(state);
  return result;
}

// From a list of bytes: a name, its value, the next name...
PyObject* start(PyObject* /*module*/, Arguments arguments) {
  const Py_ssize_t count = PyList_Size(arguments[0]) / 2;
  const std::unique_ptr<extrae_setting_t, void (*)(void*)> settings(
      static_cast<extrae_setting_t*>(PyMem_Calloc(count, sizeof(extrae_setting_t))), PyMem_Free);
  if (!settings) return PyErr_NoMemory();
  for (Py_ssize_t index = 0; index < count; ++index) {
    extrae_setting_t& setting = settings.get()[index];
    if (PyArg_Parse(PyList_GetItem(arguments[0], 2 * index), "y", &setting.name) == 0 ||
        PyArg_Parse(PyList_GetItem(arguments[0], 2 * index + 1), "y", &setting.value) == 0) {
      return nullptr;
    }
  }
  if (PyErr_Occurred() != nullptr) return nullptr;
  return PyLong_FromLong(Extrae_start(settings.get(), static_cast<unsigned>(count)));
}

PyObject* stop(PyObject* /*module*/, Arguments arguments) {
  int session = 0;
  if (PyArg_Parse(arguments[0], "i", &session) == 0) return nullptr;
  return PyBool_FromLong(without_gil([session] { return Extrae_stop(session); }));
}

PyObject* snapshot(PyObject* /*module*/, Arguments arguments) {
  const char* output = nullptr;
  unsigned long long last_ns = 0;
  if (PyArg_Parse(arguments[0], "y", &output) == 0 || PyArg_Parse(arguments[1], "K", &last_ns) == 0)
    return nullptr;
  return PyBool_FromLong(without_gil([=] { return Extrae_snapshot(output, last_ns); }));
}

PyObject* end_run(PyObject* /*module*/, Arguments /*none*/) {
  return PyBool_FromLong(without_gil(runtime->end_run));
}

// Py_AtExit comes after the `atexit` functions, which may still record or wait for children.
PyObject* hold_until_exit(PyObject* /*module*/, Arguments /*none*/) {
  runtime->init(EXTRAE_FRONT_END_PYTHON);
  Py_AtExit([] { runtime->fini(EXTRAE_FRONT_END_PYTHON); });
  return none_unless_raised();
}

template <void (*Call)()>
PyObject* on_named_thread(PyObject* /*module*/, Arguments /*none*/) {
  if (name_thread_if_new()) Call();
  return none_unless_raised();
}

PyObject* is_started(PyObject* /*module*/, Arguments /*none*/) {
  return PyBool_FromLong(Extrae_is_initialized());
}

PyObject* is_recording(PyObject* /*module*/, Arguments /*none*/) {
  return PyBool_FromLong(Extrae_is_recording());
}

PyObject* epoch(PyObject* /*module*/, Arguments /*none*/) { return PyLong_FromUnsignedLong(read_epoch()); }

PyObject* get_setting(PyObject* /*module*/, Arguments arguments) {
  const Text name(arguments[0]);
  if (name.get() == nullptr) return nullptr;
  std::array<char, 4096> value{};
  runtime->get_setting(name.get(), value.data(), value.size());
  return PyUnicode_DecodeFSDefault(value.data());
}

PyObject* read_function_list(PyObject* /*module*/, Arguments arguments) {
  const char* path = nullptr;
  if (PyArg_Parse(arguments[0], "y", &path) == 0) return nullptr;
  PyObject* result = nullptr;
  const auto take = [](const char* names, void* text) {
    *static_cast<PyObject**>(text) = PyUnicode_FromString(names);
  };
  runtime->read_function_list(path, take, static_cast<void*>(&result));
  return result != nullptr ? result : none_unless_raised();
}

PyObject* set_setting(PyObject* /*module*/, Arguments arguments) {
  const Text name(arguments[0]);
  const char* value = nullptr;
  if (name.get() == nullptr || PyArg_Parse(arguments[1], "y", &value) == 0) return nullptr;
  for (unsigned index = 0; runtime->setting_name(index) != nullptr; ++index) {
    if (std::string_view(name.get()) == runtime->setting_name(index)) runtime->set_setting(index, value);
  }
  return none_unless_raised();
}

PyObject* apply_settings(PyObject* /*module*/, Arguments /*none*/) {
  runtime->apply_settings();
  return none_unless_raised();
}

PyObject* warn(PyObject* /*module*/, Arguments arguments) {
  const Text problem(arguments[0]);
  if (problem.get() != nullptr) runtime->warn(problem.get());
  return none_unless_raised();
}

PyObject* set_task(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  const uint32_t task = numbers.unsigned32(arguments[0]);
  const uint32_t count = numbers.unsigned32(arguments[1]);
  if (numbers.are_usable(0)) {
    runtime->set_task_id(task);
    if (count != 0) runtime->set_task_count(count);
  }
  return none_unless_raised();
}

PyObject* enable(PyObject* /*module*/, Arguments arguments) {
  const Text category(arguments[0]);
  if (category.get() != nullptr) Extrae_enable(category.get(), arguments[1] == Py_True ? 1 : 0);
  return none_unless_raised();
}

template <auto Define>
PyObject* define_by_name(PyObject* /*module*/, Arguments arguments) {
  const Text name(arguments[0]);
  return name.get() != nullptr ? PyLong_FromUnsignedLongLong(Define(name.get())) : nullptr;
}

PyObject* define_type_as(PyObject* /*module*/, Arguments arguments) {
  const auto number = static_cast<extrae_type_t>(PyLong_AsUnsignedLong(arguments[0]));
  if (PyErr_Occurred() != nullptr) return nullptr;
  const Text full_name(arguments[1]);
  if (full_name.get() == nullptr) return nullptr;
  const Text name(arguments[2]);
  if (name.get() == nullptr) return nullptr;
  return PyLong_FromUnsignedLong(runtime->define_type_as(number, full_name.get(), name.get()));
}

PyObject* define_counter(PyObject* /*module*/, Arguments arguments) {
  const Text name(arguments[0]);
  if (name.get() == nullptr) return nullptr;
  const Text unit(arguments[1]);
  if (unit.get() == nullptr) return nullptr;
  return PyLong_FromUnsignedLong(Extrae_define_counter(name.get(), unit.get()));
}

PyObject* name_type(PyObject* /*module*/, Arguments arguments) {
  const Text name(arguments[1]);
  if (name.get() == nullptr) return nullptr;
  Numbers numbers;
  const extrae_type_t type = numbers.unsigned32(arguments[0]);
  const unsigned no_values = 0;
  if (numbers.are_usable()) Extrae_define_event_type(&type, name.get(), &no_values, nullptr, nullptr);
  return none_unless_raised();
}

PyObject* name_value(PyObject* /*module*/, Arguments arguments) {
  const Text label(arguments[2]);
  if (label.get() == nullptr) return nullptr;
  Numbers numbers;
  const extrae_type_t type = numbers.unsigned32(arguments[0]);
  const extrae_value_t value = numbers.any64(arguments[1]);
  if (numbers.are_usable()) Extrae_define_value(type, value, label.get());
  return none_unless_raised();
}

PyObject* name_track(PyObject* /*module*/, Arguments arguments) {
  const Text name(arguments[1]);
  if (name.get() == nullptr) return nullptr;
  Numbers numbers;
  const extrae_track_t track = numbers.any64(arguments[0]);
  if (numbers.are_usable()) Extrae_name_track(track, name.get());
  return none_unless_raised();
}

PyObject* stack_type(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  const extrae_type_t type = numbers.unsigned32(arguments[0]);
  if (numbers.are_usable()) Extrae_register_stacked_type(type);
  return none_unless_raised();
}

}  // namespace

bool add_control(PyObject* module) {
  static std::array methods{
      method<start, 1>("start"),
      method<stop, 1>("stop"),
      method<snapshot, 2>("snapshot"),
      method<end_run, 0>("end_run"),
      method<hold_until_exit, 0>("hold_until_exit"),
      method<on_named_thread<Extrae_shutdown>, 0>("pause", "Stop recording on all threads, until resume()."),
      method<on_named_thread<Extrae_restart>, 0>("resume", "Record again after pause()."),
      method<is_started, 0>("is_started"),
      method<is_recording, 0>("is_recording", "False while tracing is off or paused."),
      method<epoch, 0>("epoch"),
      method<get_setting, 1>("get_setting"),
      method<read_function_list, 1>("read_function_list"),
      method<set_setting, 2>("set_setting"),
      method<apply_settings, 0>("apply_settings"),
      method<warn, 1>("warn"),
      method<set_task, 2>("set_task"),
      method<enable, 2>("enable"),
      method<define_by_name<Extrae_define_type>, 1>("define_type"),
      method<define_by_name<Extrae_define_track>, 1>("define_track"),
      method<define_type_as, 3>("define_type_as"),
      method<define_counter, 2>("define_counter"),
      method<name_type, 2>("name_type"),
      method<name_value, 3>("name_value"),
      method<name_track, 2>("name_track"),
      method<stack_type, 1>("stack_type"),
      PyMethodDef{},
  };
  return PyModule_AddFunctions(module, methods.data()) == 0;
}

}  // namespace extrae::python
