// What one replay learns as it goes, and shares between the streams and the side records.
#pragma once

#include <cstdint>
#include <map>

#include "merge/region_stack.h"
#include "merge/virtual_stacks.h"

namespace extrae::merge {

struct ReplayState {
  std::map<VirtualStacks::Owner, RegionStack> virtual_regions;  // of the virtual threads that have any open
  RegionRepairs repairs;
  uint64_t rounded_integers = 0;
  uint64_t rounded_on_tracks = 0;
};

}  // namespace extrae::merge
