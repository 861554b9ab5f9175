#include "cli/labelled_trace.h"

#include <cstdlib>

#include "config/setting_table.h"
#include "import/paraver/pcf.h"
#include "io/text.h"

namespace extrae::cli {

LabelledTrace::LabelledTrace(model::Trace& trace, std::string path, io::Findings& findings) : trace_(trace) {
  const char* variable = secure_getenv(config::info(config::Setting::kLabels).variable);
  if (path.empty() && variable != nullptr) path = io::trimmed(variable);
  if (path.empty()) return;
  io::Findings flaws;
  try {
    importers::paraver::read_pcf(path, header_.emplace(trace.header()), flaws);
  } catch (const io::Error& error) {
    header_.reset();
    findings.warn(std::string("EXTRAE_LABELS is ignored: ") + error.what());
  }
  // Not as damage, which would be taken for the input's.
  for (const io::Finding& flaw : flaws.all()) findings.warn(flaw.text);
}

}  // namespace extrae::cli
