// The second pass. It turns the trace's records, and the ends of its states and messages, into OTF2's events.
#pragma once

#include "offline/model/trace.h"
#include "offline/write/otf2/event_files.h"
#include "offline/write/otf2/references.h"
#include "offline/write/otf2/span_ends.h"

namespace extrae::writers::otf2 {

model::Repairs translate(model::Trace& trace, References& references, const SpanEnds& span_ends,
                         EventFiles& files);

}  // namespace extrae::writers::otf2
