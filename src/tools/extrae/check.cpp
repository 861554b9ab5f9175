#include <fmt/format.h>

#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/merged_trace.h"
#include "tools/extrae/inputs.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

// Opening a trace already verifies every chunk and decodes every record.
int check(const std::vector<std::string>& inputs, io::Findings& findings) {
  std::string summary;
  {
    ProgressBar progress;
    std::unique_ptr<model::Trace> trace = import_trace(inputs, raw::Options(), progress, findings);
    if (trace == nullptr) {
      auto merged = std::make_unique<raw::MergedTrace>(
          raw::find_applications(inputs, findings), raw::Options{.takes_profiles = true}, progress, findings);
      merged->set_view(raw::View::kThreads);
      trace = std::move(merged);
    }
    summary = summary_of(*trace);
  }
  fmt::print("{}: {}\n", findings.has_damage() ? "damaged" : "sound", summary);
  return findings.has_damage() ? kFailed : kDone;
}

}  // namespace extrae::cli
