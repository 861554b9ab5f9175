// Events, counters, marks and arrows. A call's first argument, where it has a place, is None for here and
// now.
#include <array>

#include "extrae/extrae.h"
#include "here.h"
#include "parts.h"
#include "region.h"

namespace extrae::python {
namespace {

// False if there is nothing to record, or an exception. What closes something is recorded during a pause too.
bool find_place(PyObject* where, Numbers& numbers, extrae_place_t& place, bool is_closing = false) {
  if (where != Py_None) place = numbers.place(where);
  if ((is_closed() && !is_closing) || !numbers.are_usable()) return false;
  return where == Py_None ? find_here(place) : name_thread_if_new();
}

PyObject* record_event(PyObject* where, Arguments arguments) {
  Numbers numbers;
  const extrae_type_t type = numbers.unsigned32(arguments[0]);
  const extrae_value_t value = numbers.any64(arguments[1]);
  extrae_place_t place{};
  if (!find_place(where, numbers, place)) return none_unless_raised();
  if (place.track == 0) {
    Extrae_event(type, value);
  } else {
    Extrae_event_at(&place, type, value);
  }
  return Py_NewRef(Py_None);
}

PyObject* event(PyObject* /*module*/, Arguments arguments) { return record_event(Py_None, arguments); }

PyObject* event_at(PyObject* /*module*/, Arguments arguments) {
  return record_event(arguments[0], arguments.subspan(1));
}

// One end of a slice that begins while recording. A pause does not stop it.
PyObject* write_event(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  const extrae_type_t type = numbers.unsigned32(arguments[0]);
  const extrae_value_t value = numbers.any64(arguments[1]);
  extrae_place_t place{};
  if (find_place(Py_None, numbers, place, true)) runtime->write_events_at(&place, 1, &type, &value);
  return none_unless_raised();
}

template <typename Item>
auto allocate(Py_ssize_t count) {
  return std::unique_ptr<Item, void (*)(void*)>(static_cast<Item*>(PyMem_Calloc(count, sizeof(Item))),
                                                PyMem_Free);
}

// From a tuple of types, and one of as many values. Counters belong to threads, so a track gets none.
template <bool WithCounters>
PyObject* events_at(PyObject* /*module*/, Arguments arguments) {
  const Py_ssize_t count = PyTuple_Size(arguments[1]);
  if (count < 0 || count != PyTuple_Size(arguments[2])) {
    return PyErr_Format(PyExc_TypeError, "expected two tuples of one length");
  }
  const auto types = allocate<extrae_type_t>(count);
  const auto values = allocate<extrae_value_t>(count);
  if (!types || !values) return PyErr_NoMemory();
  Numbers numbers;
  for (Py_ssize_t index = 0; index < count; ++index) {
    types.get()[index] = numbers.unsigned32(PyTuple_GetItem(arguments[1], index));
    values.get()[index] = numbers.any64(PyTuple_GetItem(arguments[2], index));
  }
  extrae_place_t place{};
  if (!numbers.are_usable(count) || !find_place(arguments[0], numbers, place)) return none_unless_raised();
  if (WithCounters && place.track == 0) {
    Extrae_neventandcounters(static_cast<unsigned>(count), types.get(), values.get());
  } else {
    Extrae_nevent_at(&place, static_cast<unsigned>(count), types.get(), values.get());
  }
  return none_unless_raised();
}

PyObject* count_at(PyObject* module, Arguments arguments) {
  if (PyIndex_Check(arguments[2]) != 0) return event_at(module, arguments);
  const double value = PyFloat_AsDouble(arguments[2]);
  if (PyErr_Occurred() != nullptr) return nullptr;
  Numbers numbers;
  const extrae_type_t type = numbers.unsigned32(arguments[1]);
  extrae_place_t place{};
  if (find_place(arguments[0], numbers, place)) Extrae_real_event_at(&place, type, value);
  return none_unless_raised();
}

PyObject* mark_at(PyObject* /*module*/, Arguments arguments) {
  const Text text(arguments[1]);
  if (text.get() == nullptr) return nullptr;
  Numbers numbers;
  extrae_place_t place{};
  Attributes attributes;
  if (find_place(arguments[0], numbers, place) && attributes.add_dict(arguments[2])) {
    Extrae_mark_with(&place, text.get(), attributes.data(), attributes.size());
  }
  return none_unless_raised();
}

template <auto Record>
PyObject* message_at(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  const uint32_t partner =
      arguments[1] == Py_None ? EXTRAE_COMM_PARTNER_MYSELF : numbers.unsigned32(arguments[1]);
  const uint32_t tag = numbers.unsigned32(arguments[2]);
  const uint64_t size = numbers.any64(arguments[3]);
  const auto id = static_cast<extrae_comm_id_t>(numbers.any64(arguments[4]));
  extrae_place_t place{};
  if (find_place(arguments[0], numbers, place)) Record(&place, partner, tag, size, id);
  return none_unless_raised();
}

PyObject* begin_flow_at(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  extrae_place_t place{};
  const extrae_flow_t flow = find_place(arguments[0], numbers, place) ? Extrae_begin_flow_at(&place) : 0;
  return PyErr_Occurred() != nullptr ? nullptr : PyLong_FromUnsignedLongLong(flow);
}

PyObject* end_flow_at(PyObject* /*module*/, Arguments arguments) {
  Numbers numbers;
  const extrae_flow_t flow = numbers.any64(arguments[1]);
  extrae_place_t place{};
  if (find_place(arguments[0], numbers, place, flow != 0)) Extrae_end_flow_at(&place, flow);
  return none_unless_raised();
}

// From a Region, the end of the span and a dict of attributes.
PyObject* span_at(PyObject* /*module*/, Arguments arguments) {
  Region* region = as_region(arguments[1]);
  if (region == nullptr) return nullptr;
  Numbers numbers;
  const int64_t end = numbers.signed64(arguments[2]);
  extrae_place_t place{};
  Attributes attributes;
  if (find_place(arguments[0], numbers, place) && !is_closed(region->gate) && prepare(*region, attributes) &&
      attributes.add_dict(arguments[3])) {
    Extrae_span_at(&place, region->number, end);
    if (attributes.size() != 0) Extrae_attributes_at(&place, attributes.data(), attributes.size());
  }
  return none_unless_raised();
}

// Changes a track's count of a region's beginnings less its ends, and returns what it was. Only regions with
// a category are counted.
long count_open(PyObject* counts, const Region& region, long change) {
  const Owned key(region.category != nullptr ? PyLong_FromUnsignedLong(region.number) : nullptr);
  if (!key) return 0;
  PyObject* known = PyDict_GetItem(counts, key.get());
  const long before = known != nullptr ? PyLong_AsLong(known) : 0;
  if (const Owned after{PyLong_FromLong(before + change)}) PyDict_SetItem(counts, key.get(), after.get());
  return before;
}

// From a Region, a dict of attributes and the track's counts.
PyObject* enter_at(PyObject* /*module*/, Arguments arguments) {
  Region* region = as_region(arguments[1]);
  if (region == nullptr) return nullptr;
  Numbers numbers;
  extrae_place_t place{};
  Attributes attributes;
  if (find_place(arguments[0], numbers, place) && !is_closed(region->gate) && prepare(*region, attributes) &&
      attributes.add_dict(arguments[2]) && Extrae_enter_at(&place, region->number) != 0) {
    if (attributes.size() != 0) Extrae_attributes_at(&place, attributes.data(), attributes.size());
    count_open(arguments[3], *region, 1);
  }
  return none_unless_raised();
}

// From a Region and the track's counts. While its category is off, it ends only what has begun.
PyObject* leave_at(PyObject* /*module*/, Arguments arguments) {
  Region* region = as_region(arguments[1]);
  if (region == nullptr) return nullptr;
  Numbers numbers;
  extrae_place_t place{};
  if (!find_place(arguments[0], numbers, place, true) || !define(*region)) return none_unless_raised();
  if (region->category == nullptr || !is_closed(region->gate) || count_open(arguments[2], *region, 0) > 0) {
    Extrae_leave_at(&place, region->number);
    count_open(arguments[2], *region, -1);
  }
  return none_unless_raised();
}

}  // namespace

bool add_records(PyObject* module) {
  static std::array methods{
      method<event, 2>("event", "event(type, value, /)\n--\n\nFrom now on `type` has `value`. 0 ends it."),
      method<write_event, 2>("write_event"),
      method<event_at, 3>("event_at"),
      method<events_at<false>, 3>("events_at"),
      method<events_at<true>, 3>("events_and_counters_at"),
      method<count_at, 3>("count_at"),
      method<mark_at, 3>("mark_at"),
      method<message_at<Extrae_send_at>, 5>("send_at"),
      method<message_at<Extrae_receive_at>, 5>("receive_at"),
      method<begin_flow_at, 1>("begin_flow_at"),
      method<end_flow_at, 2>("end_flow_at"),
      method<span_at, 4>("span_at"),
      method<enter_at, 4>("enter_at"),
      method<leave_at, 3>("leave_at"),
      PyMethodDef{},
  };
  return PyModule_AddFunctions(module, methods.data()) == 0;
}

}  // namespace extrae::python
