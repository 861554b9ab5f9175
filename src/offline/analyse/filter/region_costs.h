// How much of a trace each function and named region is, in bytes of a .prv.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "offline/model/trace.h"

namespace extrae::filter {

struct RegionCost {
  uint64_t calls = 0;
  uint64_t time = 0;  // of all calls, with what is inside them
  uint64_t bytes = 0;
};

struct Costs {
  uint64_t bytes = 0;  // of everything
  // By name, since that is all that a filter file knows them by.
  std::map<std::string, RegionCost> regions;
  // The rest, which no filter file removes, by what it is: "messages", or a type's name.
  std::map<std::string, uint64_t> others;
};

Costs measure_costs(model::Trace& trace);

}  // namespace extrae::filter
