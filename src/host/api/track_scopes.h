// Calls whose ends name them, because the process keeps nothing about them: those on tracks, and work for
// spans.
#pragma once

#include "host/api/attribute_records.h"

namespace extrae::api {

// Track 0 is the calling thread. With `names_call` the attributes go to this call even if its region has a
// type. Returns the call's id, or 0.
uint32_t begin_named_call(extrae_track_t track, extrae_region_t region, Attributes attributes,
                          bool names_call);
void end_named_call(extrae_track_t track, extrae_region_t region, uint32_t call);

// The slow path of a record of one or two words.
void write_on(runtime::Recorder& recorder, extrae_track_t track, format::Tag tag, uint32_t region,
              uint64_t second_word = 0);

}  // namespace extrae::api
