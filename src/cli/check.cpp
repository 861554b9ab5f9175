#include <fmt/format.h>

#include "cli/outputs.h"
#include "cli/verbs.h"
#include "reader/inputs.h"

namespace extrae::cli {

// Opening a trace already verifies every chunk and decodes every record.
int check(const std::vector<std::string>& inputs, io::Findings& findings) {
  const merge::MergedTrace trace(reader::find_applications(inputs, findings), {}, findings);
  fmt::print("{}: {}\n", findings.has_damage() ? "damaged" : "sound", summary_of(trace));
  return findings.has_damage() ? kFailed : kDone;
}

}  // namespace extrae::cli
