// The records of extrae.Span. A span is its handle, as an int.
#include <array>

#include "parts.h"
#include "region.h"

namespace extrae::python {
namespace {

// From a Region, the span that it is a part of, and a dict of attributes.
PyObject* begin_span(PyObject* /*module*/, Arguments arguments) {
  Region* region = as_region(arguments[0]);
  if (region == nullptr) return nullptr;
  if (is_closed(region->gate)) return PyLong_FromLong(0);
  Numbers numbers;
  extrae_span_t parent = numbers.any64(arguments[1]);
  Attributes attributes;
  const bool is_ready = numbers.are_usable() && prepare(*region, attributes) &&
                        attributes.add_dict(arguments[2]) && name_thread_if_new();
  const Row* row = is_ready ? find_row() : nullptr;
  if (row == nullptr) return none_unless_raised();
  // Native code that works for a span may have called us.
  if (parent == 0 && row->track == 0 && (row->innermost == nullptr || row->innermost->works_for == 0)) {
    parent = Extrae_current_span();
  }
  return PyLong_FromUnsignedLongLong(
      Extrae_begin_span(region->number, parent, attributes.data(), attributes.size()));
}

PyObject* span_attribute(PyObject* /*module*/, Arguments arguments) {
  if (!is_string(arguments[1])) return nullptr;
  Numbers numbers;
  const extrae_span_t span = numbers.any64(arguments[0]);
  Attributes attributes;
  if (numbers.are_usable() && span != 0 && !is_closed() && attributes.add(arguments[1], arguments[2]) &&
      name_thread_if_new()) {
    Extrae_span_attributes(span, attributes.data(), attributes.size());
  }
  return none_unless_raised();
}

PyObject* end_span(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  const extrae_span_t span = numbers.any64(arguments[0]);
  if (!numbers.are_usable()) return none_unless_raised();
  // It ends even if naming the thread was interrupted.
  name_thread_if_new();
  Extrae_end_span(span);
  return none_unless_raised();
}

}  // namespace

bool add_spans(PyObject* module) {
  static std::array functions{method<begin_span, 3>("begin_span"),
                              method<span_attribute, 3>("span_attribute"), method<end_span, 1>("end_span"),
                              PyMethodDef{}};
  return PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
