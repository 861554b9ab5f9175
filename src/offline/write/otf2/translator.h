// The second pass. It turns the trace's events, and the ends of its states and messages, into OTF2's.
#pragma once

#include "offline/model/open_slices.h"
#include "offline/model/trace.h"
#include "offline/write/otf2/event_files.h"
#include "offline/write/otf2/span_ends.h"
#include "offline/write/otf2/vocabulary.h"

namespace extrae::writers::otf2 {

analysis::SliceRepairs translate(model::Trace& trace, const Share& share, Vocabulary& vocabulary,
                                 const SpanEnds& span_ends, EventFiles& files);

}  // namespace extrae::writers::otf2
