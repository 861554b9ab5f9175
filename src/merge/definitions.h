// What the definition streams of all sources say about the whole trace.
#pragma once

#include <cstdint>

#include "merge/code_locations.h"
#include "merge/labels.h"
#include "merge/regions.h"
#include "merge/source.h"
#include "merge/type_set.h"
#include "reader/cursor.h"

namespace extrae::merge {

struct Definitions {
  Labels labels;
  CodeLocations code_locations;
  Regions regions;
  TypeSet stacked_types;
  uint64_t unknown_records = 0;  // kinds that this release does not show
};

// A region whose definition was lost is named by its number.
model::Event region_event(Definitions& definitions, uint32_t task, const reader::Record& enter_or_leave);

// What concerns the one process goes into `source`.
void read_definitions(reader::ChunkStore& store, Source& source, Definitions& definitions);

}  // namespace extrae::merge
