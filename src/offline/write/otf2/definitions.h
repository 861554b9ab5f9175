// Writes the definitions of an archive whose events are written. Locations are numbered as share.h says, and
// a location group as its task.
#pragma once

#include <cstdint>
#include <span>

#include "offline/model/trace.h"
#include "offline/write/otf2/archive.h"
#include "offline/write/otf2/communicators.h"
#include "offline/write/otf2/references.h"

namespace extrae::writers::otf2 {

// In bytes; an upper bound.
uint64_t largest_definition(const model::Header& header, const References& references);

void write_definitions(Archive& archive, const model::Header& header, const References& references,
                       const Communicators& communicators, std::span<const uint64_t> event_counts);

}  // namespace extrae::writers::otf2
