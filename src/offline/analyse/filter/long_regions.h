// Which regions last long enough. That shows only at their end, so it takes a pass of its own.
#pragma once

#include <cstdint>

#include "offline/analyse/filter/choice.h"
#include "offline/io/spill_sorter.h"
#include "offline/model/trace.h"

namespace extrae::filter {

// The numbers of their slices.
using LongRegions = io::SpillSorter<uint64_t>;

// Only those that meet the window are listed, by their whole length. It finishes `found`.
void find_long_regions(model::Trace& trace, const Window& window, uint64_t min_duration, LongRegions& found);

}  // namespace extrae::filter
