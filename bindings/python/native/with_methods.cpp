#include "with_methods.h"

#include <structmember.h>

#include <array>
#include <cstddef>

#include "free_list.h"
#include "objects.h"
#include "region.h"

namespace extrae::python {
namespace {

// Py_TPFLAGS_HAVE_VECTORCALL. It is in the stable ABI from 3.12 on, and is the same in 3.10 and 3.11.
constexpr unsigned kHasVectorcall = 1U << 11;

struct Descriptor {
  PyObject base;
  PyObject* owner;
  PyObject* method;
  PyObject* (*function)(PyObject*);
};

struct BoundMethod {
  PyObject base;
  PyObject* (*vectorcall)(PyObject*, PyObject* const*, size_t, PyObject*);
  PyObject* (*function)(PyObject*);
  PyObject* self;
};

constinit PyTypeObject* descriptor_type = nullptr;
constinit PyTypeObject* bound_type = nullptr;
constinit FreeList<BoundMethod> free_methods;

// Neither method has a use for its arguments.
PyObject* call(PyObject* object, PyObject* /*arguments*/, PyObject* /*keywords*/) {
  const auto* bound = reinterpret_cast<BoundMethod*>(object);
  return bound->function(bound->self);
}

PyObject* vectorcall(PyObject* object, PyObject* const* /*arguments*/, size_t /*count*/,
                     PyObject* /*names*/) {
  return call(object, nullptr, nullptr);
}

void destroy(PyObject* object) {
  auto* bound = reinterpret_cast<BoundMethod*>(object);
  PyObject* self = bound->self;
  free_methods.give(bound, PyObject_Free);
  Py_DECREF(self);
}

PyObject* bind(PyObject* object, PyObject* self, PyObject* type) {
  const auto* descriptor = reinterpret_cast<Descriptor*>(object);
  if (self == nullptr || reinterpret_cast<PyObject*>(Py_TYPE(self)) != descriptor->owner ||
      reinterpret_cast<Region*>(self)->is_tracked) [[unlikely]] {
    void* get = PyType_GetSlot(Py_TYPE(descriptor->method), Py_tp_descr_get);
    return reinterpret_cast<descrgetfunc>(get)(descriptor->method, self, type);
  }
  BoundMethod* bound = free_methods.take();
  if (bound == nullptr) bound = PyObject_New(BoundMethod, bound_type);
  if (bound == nullptr) return nullptr;
  bound->vectorcall = vectorcall;
  bound->function = descriptor->function;
  bound->self = Py_NewRef(self);
  return &bound->base;
}

}  // namespace

bool bind_cheaply(PyTypeObject* type, const char* name, PyObject* (*function)(PyObject* self)) {
  if (minor_version() >= 14) return true;  // `with` binds no ordinary method there
  auto* owner = reinterpret_cast<PyObject*>(type);
  Owned method(PyObject_GetAttrString(owner, name));
  // It is never freed, and neither is the type.
  Descriptor* descriptor = method ? PyObject_New(Descriptor, descriptor_type) : nullptr;
  if (descriptor == nullptr) return false;
  descriptor->owner = owner;
  descriptor->method = method.release();
  descriptor->function = function;
  return PyObject_SetAttrString(owner, name, &descriptor->base) == 0;
}

bool define_with_method_types() {
  static std::array members{
      PyMemberDef{"__vectorcalloffset__", T_PYSSIZET, offsetof(BoundMethod, vectorcall), READONLY, nullptr},
      PyMemberDef{}};
  static std::array bound_slots{slot(Py_tp_call, call), slot(Py_tp_dealloc, destroy),
                                PyType_Slot{Py_tp_members, members.data()}, PyType_Slot{}};
  static std::array descriptor_slots{slot(Py_tp_descr_get, bind), PyType_Slot{}};
  free_methods = {};  // a host may have started Python anew
  bound_type = private_type("extrae._native.BoundMethod", sizeof(BoundMethod), bound_slots, kHasVectorcall);
  if (bound_type == nullptr) return false;
  descriptor_type = private_type("extrae._native.Method", sizeof(Descriptor), descriptor_slots);
  return descriptor_type != nullptr;
}

}  // namespace extrae::python
