#include <fmt/format.h>

#include "offline/open/inputs.h"
#include "offline/write/paraver/paraver.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

// Opening a trace already verifies every chunk and decodes every record.
int check(const std::vector<std::string>& inputs, io::Findings& findings) {
  std::string summary;
  {
    ProgressBar progress;
    const std::unique_ptr<model::Input> input = readers::open_input(inputs, {}, progress, findings);
    summary = readers::summary_of(*input,
                                  input->trace({model::Rows::kThreads, writers::kMostParaverRows}).header());
  }
  fmt::print("{}: {}\n", findings.has_damage() ? "damaged" : "sound", summary);
  return findings.has_damage() ? kFailed : kDone;
}

}  // namespace extrae::cli
