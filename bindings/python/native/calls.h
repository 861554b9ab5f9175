// The open calls of each row, which say what an attribute is for and which span the row works for. A call is
// a region's, recorded or not, or it is a block that works for a span.
#pragma once

#include "attributes.h"
#include "here.h"

namespace extrae::python {

// A place in a list that is known by its latest member.
struct Link {
  Call* earlier;
  Call* later;
};

struct Call {
  enum class Kind : uint8_t { kRecorded, kUnrecorded, kWork };

  PyObject base;
  Row* row;  // null once it has ended
  Link in_row;
  Kind kind;
  extrae_region_t region;
  extrae_scope_t scope;
  extrae_span_t works_for;
  extrae_work_t work;  // what began with it, unless the span is 0
  // These are for the Region whose `with` made it.
  const void* owner;
  Link in_owner;
  PyObject* frame;
};

template <Link Call::* kLink>
void push(Call*& latest, Call& call) {
  call.*kLink = {latest, nullptr};
  if (latest != nullptr) (latest->*kLink).later = &call;
  latest = &call;
}

template <Link Call::* kLink>
void remove(Call*& latest, const Call& call) {
  const auto [earlier, later] = call.*kLink;
  if (earlier != nullptr) (earlier->*kLink).later = later;
  (later != nullptr ? (later->*kLink).earlier : latest) = earlier;
}

// These give a new reference, or null if an exception was raised.
Call* begin_call(extrae_region_t region, const Attributes& attributes);
Call* begin_unrecorded_call();
// It does nothing the second time.
void end_call(Call& call);

}  // namespace extrae::python
