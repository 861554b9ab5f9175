#include "offline/model/trace.h"

#include "offline/model/open_slices.h"

namespace extrae::model {

std::string Header::state_name(uint32_t state) const {
  const auto known = states.find(state);
  return known != states.end() && !known->second.name.empty() ? known->second.name
                                                              : "State " + std::to_string(state);
}

void Repairs::report(const std::string& output, io::Findings& findings) const {
  findings.warn_of(output + ": left out ", stray_ends, "end", " with no beginning");
  findings.note_of(output + ": closed ", left_open, "slice", " still open at the end of the trace");
  findings.warn_of(output + ": left out ", too_deep, "slice",
                   " nested deeper than " + std::to_string(OpenSlices::kMostDepth) + " levels");
}

}  // namespace extrae::model
