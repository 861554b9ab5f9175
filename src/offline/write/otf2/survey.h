// The first pass. It finds the types whose slices cannot be regions, and gathers the states and messages.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/trace.h"
#include "offline/write/otf2/references.h"
#include "offline/write/otf2/span_ends.h"

namespace extrae::writers::otf2 {

// Sets Type::is_parameter, with a note that names `output`, and numbers the definitions, alike in the whole
// team. Returns about how many records each location has.
std::vector<uint64_t> survey(model::Trace& trace, const Share& share, References& references,
                             SpanEnds& span_ends, const std::string& output, io::Findings& findings);

}  // namespace extrae::writers::otf2
