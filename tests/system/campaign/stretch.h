// What the raw files of a round with a bounded recording hold, read without the merge.
#pragma once

#include <cstdint>
#include <map>

#include "system/campaign/round.h"

namespace test {

struct StoredValues {
  int64_t last = 0;
  int64_t count_in_stretch = 0;
};

// By event type. Demands that no stream lacks a record of the complete stretch.
std::map<int64_t, StoredValues> read_stretch(const Round& round);

// Demands that the stretch has so many bytes unless nothing was dropped.
void demand_stretch_of(Round& round, int64_t least_bytes);
// The same for what EXTRAE_MAX_SIZE promises, and that the files are within it.
void demand_bound_of(Round& round, int64_t bytes);

}  // namespace test
