// What the definition streams of all sources say about the whole trace.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "offline/read/raw/definitions/code_locations.h"
#include "offline/read/raw/definitions/communicators.h"
#include "offline/read/raw/definitions/keys.h"
#include "offline/read/raw/definitions/labels.h"
#include "offline/read/raw/definitions/regions.h"
#include "offline/read/raw/definitions/type_set.h"
#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/source.h"
#include "shared/format/named_types.h"

namespace extrae::raw {

struct Definitions {
  Labels labels;
  CodeLocations code_locations;
  Regions regions;
  Keys keys;
  Communicators communicators;
  std::unordered_map<uint32_t, format::TypeOwner> type_owners;  // by the numbers of named types
  TypeSet stacked_types;
  TypeSet labelled_types;  // those with a label for a value other than 0, or with addresses for values
  TypeSet counter_types;
  TypeSet real_types;            // those with any real value; from the survey
  uint64_t unknown_records = 0;  // kinds that this release does not show
};

// Names a region whose definition was lost by its number.
const Regions::Meaning& define_lost_region(Definitions& definitions, const Source& source, uint32_t region);

inline const Regions::Meaning& region_meaning(Definitions& definitions, const Source& source,
                                              uint32_t region) {
  const Regions::Meaning* meaning = definitions.regions.find(source, region);
  return meaning != nullptr ? *meaning : define_lost_region(definitions, source, region);
}

// An `event`, with the number that its type has in the trace.
inline Record with_type_number(const Source& source, Record event) {
  event.operand = type_number(source, event.operand);
  return event;
}

// The event for a `real_event` or a `text`. Empty for a number that is not finite, which no viewer can scale,
// and for a text that is not a mark.
std::optional<classic::Event> real_or_mark_event(Definitions& definitions, const Source& source,
                                                 const Record& record);

// An integer as a value of one of the real types. Counts it in `rounded` if that changes it.
int64_t as_real(int64_t integer, uint64_t& rounded);

// What concerns the one process goes into `source`.
void read_definitions(ChunkStore& store, Source& source, Definitions& definitions);

}  // namespace extrae::raw
