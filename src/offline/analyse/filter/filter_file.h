// Chooses what a filter file should exclude to bring the next run down to a share of this one's size.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "offline/model/trace.h"

namespace extrae::filter {

// How much of a trace each function and named region is, in bytes of a .prv.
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

struct FilterFile {
  std::string text;       // in Score-P's syntax
  std::string summary;    // "excludes 2 of 9 functions and regions; ..."
  std::string shortfall;  // why the share cannot be reached; empty if it can
};

// Throws NothingLeft if no rule would make any difference.
FilterFile make_filter_file(const Costs& costs, uint64_t duration, double share);

}  // namespace extrae::filter
