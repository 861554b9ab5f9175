// extrae.Region, as the other parts need it.
#pragma once

#include "attributes.h"
#include "calls.h"
#include "sites.h"

namespace extrae::python {

struct Region {
  PyObject base;
  PyObject* name;
  PyObject* file;      // null until it is known where `extrae.region` was called
  PyObject* category;  // or null
  const uint32_t* gate;
  Site* site;  // null, or where its number may be remembered
  unsigned line;
  extrae_region_t number;  // 0 until it is needed: defining it would open the raw files
  PyObject* keys;          // two tuples, or two nulls
  PyObject* values;
  Call* latest_call;  // of those that its `with` has open; it owns them
  size_t ignored;     // entries while tracing was off, and no other was open
  bool is_tracked;    // by the garbage collector
};

// Null, with a TypeError, if it is none.
Region* as_region(PyObject* object);
// Gives it a number. False if an exception was raised.
bool define(Region& region);
// The same, and converts its attributes.
inline bool prepare(Region& region, Attributes& attributes) {
  return (region.number != 0 || define(region)) &&
         (region.keys == nullptr || attributes.add_tuples(region.keys, region.values));
}

}  // namespace extrae::python
