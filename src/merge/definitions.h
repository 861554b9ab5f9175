// What the definition streams of all sources say about the whole trace.
#pragma once

#include <cstdint>

#include "merge/code_locations.h"
#include "merge/labels.h"
#include "merge/source.h"
#include "merge/type_set.h"

namespace extrae::merge {

struct Definitions {
  Labels labels;
  CodeLocations code_locations;
  TypeSet stacked_types;
  uint64_t unknown_records = 0;  // kinds that this release does not show
};

// What concerns the one process goes into `source`.
void read_definitions(reader::ChunkStore& store, Source& source, Definitions& definitions);

}  // namespace extrae::merge
