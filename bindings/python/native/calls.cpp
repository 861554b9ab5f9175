#include "calls.h"

#include <array>

#include "extrae/detail/scopes.h"
#include "free_list.h"
#include "objects.h"
#include "parts.h"

namespace extrae::python {
namespace {

constinit PyTypeObject* call_type = nullptr;
constinit FreeList<Call> free_calls;
// Gives the context's extrae._spans.Work, or None. It is null until a span has been recorded.
constinit PyObject* current_work = nullptr;
constinit PyObject* works_for_name = nullptr;

// It is not yet in its row's list.
Call* create(Call::Kind kind, const Row& row) {
  Call* call = free_calls.take();
  if (call == nullptr) call = PyObject_New(Call, call_type);
  if (call == nullptr) return nullptr;
  call->row = nullptr;
  call->kind = kind;
  call->region = 0;
  call->scope = 0;
  call->works_for = row.innermost != nullptr ? row.innermost->works_for : 0;
  call->work.span = 0;
  call->owner = nullptr;
  call->frame = nullptr;
  return call;
}

Call* add_to(Row& row, Call& call) {
  Py_INCREF(&row.base);
  call.row = &row;
  push<&Call::in_row>(row.innermost, call);
  return &call;
}

// Native code on the thread must not give its attributes to the region around this one either.
void skip(Call& call, const Row& row) {
  call.kind = Call::Kind::kUnrecorded;
  call.region = 0;
  if (row.track == 0) call.scope = Extrae_skip_scope();
}

void begin_work(Call& call, const Row& row, extrae_span_t span) {
  if (span == 0 || span == call.works_for) return;
  call.work = row.track == 0 ? Extrae_enter_span(span)
                             : extrae_work_t{span, 0, runtime->enter_span_on(row.track, span)};
  if (EXTRAE_IS_RECORDED_(call.work.scope)) call.works_for = span;
}

void end_work(const Call& call) {
  if (call.row->track == 0) {
    Extrae_leave_span(call.work);
  } else {
    runtime->leave_span_on(call.row->track, call.work.span, call.work.scope);
  }
}

// 0 if there is none, or if an exception was raised.
[[gnu::noinline]] extrae_span_t span_of_context() {
  const Owned work(PyObject_CallNoArgs(current_work));
  if (!work || work.get() == Py_None) return 0;
  const Owned span(PyObject_GetAttr(work.get(), works_for_name));
  return span ? PyLong_AsUnsignedLongLongMask(span.get()) : 0;
}

// A region that nobody ends stays open in the trace, since its end is not known.
void destroy(PyObject* self) {
  auto* call = reinterpret_cast<Call*>(self);
  if (call->row != nullptr) {
    if (call->kind == Call::Kind::kRecorded) call->scope = 0;
    end_call(*call);
  }
  PyObject* frame = call->frame;
  free_calls.give(call, PyObject_Free);
  Py_XDECREF(frame);
}

PyObject* end_call_of(PyObject* /*module*/, PyObject* entry) {
  if (entry != Py_None) {
    Call* call = checked_cast<Call>(entry, call_type);
    if (call == nullptr) return nullptr;
    end_call(*call);
  }
  return Py_NewRef(Py_None);
}

PyObject* begin_work_for(PyObject* /*module*/, Arguments arguments) {
  if (!has_started()) return Py_NewRef(Py_None);
  Numbers numbers;
  const extrae_span_t span = numbers.any64(arguments[0]);
  Row* row = numbers.are_usable(0) ? find_row() : nullptr;
  if (row == nullptr || (span != 0 && !name_if_new(*row))) return none_unless_raised();
  Call* call = create(Call::Kind::kWork, *row);
  if (call == nullptr) return nullptr;
  begin_work(*call, *row, span);
  return &add_to(*row, *call)->base;
}

PyObject* follow_work(PyObject* /*module*/, Arguments arguments) {
  if (current_work == nullptr) current_work = Py_NewRef(arguments[0]);
  return Py_NewRef(Py_None);
}

void add_to_innermost_region(const Row& row, const extrae_attribute_t& attribute) {
  if (row.track == 0 && attribute.type == EXTRAE_INTEGER) {
    Extrae_integer_attribute(attribute.key, attribute.value.integer);
  } else {
    const extrae_place_t place{row.track, 0, EXTRAE_CLOCK_NOW};
    Extrae_attributes_at(&place, &attribute, 1);
  }
}

PyObject* attribute(PyObject* /*module*/, Arguments arguments) {
  if (!is_string(arguments[0])) return nullptr;
  if (is_closed()) return Py_NewRef(Py_None);
  const Row* row = find_row();
  if (row == nullptr) return nullptr;
  if (row->innermost == nullptr || row->innermost->kind == Call::Kind::kWork) {
    const Owned work(current_work != nullptr ? PyObject_CallNoArgs(current_work) : Py_NewRef(Py_None));
    if (work.get() != Py_None) {
      const Owned result(work ? PyObject_CallMethod(work.get(), "attribute", "OO", arguments[0], arguments[1])
                              : nullptr);
      return forgive_error() ? Py_NewRef(Py_None) : nullptr;
    }
  }
  // With no call of ours, a thread may be in a region of native code.
  const bool has_region =
      row->innermost != nullptr ? row->innermost->kind == Call::Kind::kRecorded : row->track == 0;
  if (!has_region) return Py_NewRef(Py_None);
  Attributes attributes;
  if (!attributes.add(arguments[0], arguments[1])) return nullptr;
  if (attributes.size() != 0) add_to_innermost_region(*row, *attributes.data());
  return Py_NewRef(Py_None);
}

}  // namespace

Call* begin_call(extrae_region_t region, const Attributes& attributes) {
  // A task or a thread that inherited its span has had no block in which to begin working for it.
  const extrae_span_t span = current_work != nullptr ? span_of_context() : 0;
  if (current_work != nullptr && !forgive_error()) return nullptr;
  Row* row = find_row();
  Call* call = row != nullptr ? create(Call::Kind::kRecorded, *row) : nullptr;
  if (call == nullptr) return nullptr;
  call->region = region;
  if (row->track == 0 && span == 0) {
    call->scope = attributes.size() == 0
                      ? runtime->try_begin_scope(region)
                      : runtime->try_begin_scope_with(region, attributes.data(), attributes.size());
    if (call->scope != 0) return add_to(*row, *call);
  }
  if (!name_if_new(*row)) {
    Py_DECREF(&call->base);
    return nullptr;
  }
  begin_work(*call, *row, span);
  call->scope = attributes.size() == 0
                    ? runtime->begin_scope_on(row->track, region)
                    : runtime->begin_scope_with_on(row->track, region, attributes.data(), attributes.size());
  if (call->scope == 0) skip(*call, *row);
  return add_to(*row, *call);
}

Call* begin_unrecorded_call() {
  Row* row = find_row();
  Call* call = row != nullptr ? create(Call::Kind::kUnrecorded, *row) : nullptr;
  if (call == nullptr) return nullptr;
  skip(*call, *row);
  return add_to(*row, *call);
}

void end_call(Call& call) {
  Row* row = call.row;
  if (row == nullptr) return;
  if (row->track == 0) {
    Extrae_end_scope(call.region, call.scope);
  } else {
    if (call.scope != 0) name_track_if_new(*row);
    runtime->end_scope_on(row->track, call.region, call.scope);
  }
  if (call.work.span != 0) end_work(call);
  remove<&Call::in_row>(row->innermost, call);
  call.row = nullptr;
  Py_DECREF(&row->base);
}

bool add_calls(PyObject* module) {
  static std::array slots{slot(Py_tp_dealloc, destroy), PyType_Slot{}};
  static std::array functions{
      PyMethodDef{"end_call", end_call_of, METH_O, nullptr}, method<begin_work_for, 1>("begin_work"),
      method<follow_work, 1>("follow_work"),
      method<attribute, 2>(
          "attribute",
          "attribute(key, value, /)\n--\n\nAdds an attribute to the innermost open region, or "
          "to the span that the code works for if that is nearer."),
      PyMethodDef{}};
  // A host may have started Python anew.
  current_work = nullptr;
  free_calls = {};
  works_for_name = PyUnicode_InternFromString("works_for");
  call_type = private_type("extrae._native.Call", sizeof(Call), slots);
  return works_for_name != nullptr && call_type != nullptr &&
         PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
