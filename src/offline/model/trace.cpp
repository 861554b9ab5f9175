#include "offline/model/trace.h"

#include "offline/model/open_slices.h"

namespace extrae::model {

std::string Header::state_name(uint32_t state) const {
  const auto known = states.find(state);
  return known != states.end() && !known->second.name.empty() ? known->second.name
                                                              : "State " + std::to_string(state);
}

void Repairs::report(const std::string& output, io::Findings& findings) const {
  if (stray_ends > 0)
    findings.warn(output + ": left out " + io::counted(stray_ends, "end") + " with no beginning");
  if (left_open > 0)
    findings.note(output + ": closed " + io::counted(left_open, "slice") +
                  " still open at the end of the trace");
  if (too_deep > 0) {
    findings.warn(output + ": left out " + io::counted(too_deep, "slice") + " nested deeper than " +
                  std::to_string(OpenSlices::kMostDepth) + " levels");
  }
}

}  // namespace extrae::model
