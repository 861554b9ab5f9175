// Cuts a trace into stretches of time that hold about as many records each.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// Both ends are included. An empty one has `last` just before `first`, and only range 0 starts at 0.
struct TimeRange {
  uint64_t first = 0;
  uint64_t last = UINT64_MAX;
};

// It reads only the headers of chunks. The sources must have been surveyed.
TimeRange time_range(ChunkStore& store, const std::vector<Source>& sources, uint32_t index, uint32_t count);

}  // namespace extrae::raw
