#include "sites.h"

#include <algorithm>
#include <array>

namespace extrae::python {
namespace {

constinit std::array<Site, 1024> sites{};
// The descriptor of `f_lasti`, which the stable ABI has no function for.
constinit PyObject* instruction_descriptor = nullptr;
constinit descrgetfunc get_instruction = nullptr;

bool find_descriptor(PyObject* frame) {
  instruction_descriptor = PyObject_GetAttrString(reinterpret_cast<PyObject*>(Py_TYPE(frame)), "f_lasti");
  if (instruction_descriptor == nullptr) return false;
  get_instruction =
      reinterpret_cast<descrgetfunc>(PyType_GetSlot(Py_TYPE(instruction_descriptor), Py_tp_descr_get));
  return get_instruction != nullptr;
}

// Releasing the earlier site may run code that replaces the new one, so the caller looks again.
[[gnu::noinline]] bool replace(Site& site, PyFrameObject* frame, PyObject* code, Py_ssize_t instruction,
                               PyObject* name) {
  PyObject* file = PyObject_GetAttrString(code, "co_filename");
  if (file == nullptr) return false;
  const auto line = static_cast<unsigned>(std::max(PyFrame_GetLineNumber(frame), 0));
  const Site earlier = std::exchange(site, {Py_NewRef(code), instruction, Py_NewRef(name), file, line, 0});
  Py_XDECREF(earlier.code);
  Py_XDECREF(earlier.name);
  Py_XDECREF(earlier.file);
  return true;
}

}  // namespace

Site* find_site(PyObject* name) {
  PyFrameObject* frame = PyEval_GetFrame();
  auto* object = reinterpret_cast<PyObject*>(frame);
  if (frame == nullptr || (get_instruction == nullptr && !find_descriptor(object))) return nullptr;
  const Owned offset(get_instruction(instruction_descriptor, object, nullptr));
  if (!offset) return nullptr;
  const Py_ssize_t instruction = PyLong_AsSsize_t(offset.get());
  const Owned code(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
  const uintptr_t key = reinterpret_cast<uintptr_t>(code.get()) + 3 * reinterpret_cast<uintptr_t>(name);
  Site& site = sites[spread(key + instruction) % sites.size()];
  while (site.code != code.get() || site.instruction != instruction || site.name != name) {
    if (!replace(site, frame, code.get(), instruction, name)) return nullptr;
  }
  return &site;
}

void forget_sites() {
  sites = {};
  get_instruction = nullptr;
}

}  // namespace extrae::python
