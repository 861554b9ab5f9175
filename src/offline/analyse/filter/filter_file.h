// Chooses what a filter file should exclude to bring the next run down to a share of this one's size.
#pragma once

#include <cstdint>
#include <string>

#include "offline/analyse/filter/region_costs.h"

namespace extrae::filter {

struct FilterFile {
  std::string text;       // in Score-P's syntax
  std::string summary;    // "excludes 2 of 9 functions and regions; ..."
  std::string shortfall;  // why the share cannot be reached; empty if it can
};

// Throws NothingLeft if no rule would make any difference.
FilterFile make_filter_file(const Costs& costs, uint64_t duration, double share);

}  // namespace extrae::filter
