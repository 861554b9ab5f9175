// What one replay learns as it goes, and shares between the streams and the surveyed records.
#pragma once

#include <cstdint>
#include <map>

#include "offline/read/raw/replay/region_stack.h"
#include "offline/read/raw/replay/virtual_stacks.h"

namespace extrae::raw {

struct ReplayState {
  std::map<VirtualStacks::Owner, RegionStack> virtual_regions;  // of the virtual threads that have any open
  RegionRepairs repairs;
  uint64_t rounded_integers = 0;
  uint64_t rounded_on_tracks = 0;
};

}  // namespace extrae::raw
