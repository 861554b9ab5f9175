#include <fmt/format.h>

#include "tools/extrae/inputs.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/verbs.h"
#include "offline/read/raw/merged_trace.h"
#include "offline/read/raw/files/inputs.h"

namespace extrae::cli {

// Opening a trace already verifies every chunk and decodes every record.
int check(const std::vector<std::string>& inputs, io::Findings& findings) {
  std::string summary;
  {
    ProgressBar progress;
    std::unique_ptr<model::Trace> trace = import_trace(inputs, merge::Options(), progress, findings);
    if (trace == nullptr) {
      auto merged =
          std::make_unique<merge::MergedTrace>(reader::find_applications(inputs, findings),
                                               merge::Options{.takes_profiles = true}, progress, findings);
      merged->set_view(merge::View::kThreads);
      trace = std::move(merged);
    }
    summary = summary_of(*trace);
  }
  fmt::print("{}: {}\n", findings.has_damage() ? "damaged" : "sound", summary);
  return findings.has_damage() ? kFailed : kDone;
}

}  // namespace extrae::cli
