// What the definition streams of all sources say about the whole trace.
#pragma once

#include <cstdint>
#include <optional>

#include "merge/code_locations.h"
#include "merge/communicators.h"
#include "merge/labels.h"
#include "merge/marks.h"
#include "merge/regions.h"
#include "merge/source.h"
#include "merge/type_set.h"
#include "reader/cursor.h"

namespace extrae::merge {

struct Definitions {
  Labels labels;
  CodeLocations code_locations;
  Regions regions;
  Marks marks;
  Communicators communicators;
  TypeSet stacked_types;
  TypeSet real_types;            // those with any real value; from the survey
  uint64_t unknown_records = 0;  // kinds that this release does not show
};

// Names a region whose definition was lost by its number.
const model::Event& define_lost_region(Definitions& definitions, uint32_t task, uint32_t region);

// The event that enters it.
inline model::Event region_event(Definitions& definitions, uint32_t task, uint32_t region) {
  const model::Event* event = definitions.regions.find(task, region);
  return event != nullptr ? *event : define_lost_region(definitions, task, region);
}

// The event for a `real_event` or a `text`. Empty for a number that is not finite, which no viewer can scale,
// and for a text that is not a mark.
std::optional<model::Event> real_or_mark_event(Definitions& definitions, const reader::Record& record);

// An integer as a value of one of the real types. Counts it in `rounded` if that changes it.
int64_t as_real(int64_t integer, uint64_t& rounded);

// What concerns the one process goes into `source`.
void read_definitions(reader::ChunkStore& store, Source& source, Definitions& definitions);

}  // namespace extrae::merge
