#include "tools/extrae/labelled_trace.h"

#include "offline/read/paraver/pcf.h"

namespace extrae::cli {

LabelledTrace::LabelledTrace(model::Trace& trace, const std::string& path, io::Findings& findings)
    : trace_(trace) {
  if (path.empty()) return;
  io::Findings flaws;
  try {
    readers::paraver::read_pcf(path, header_.emplace(trace.header()), flaws);
  } catch (const io::Error& error) {
    header_.reset();
    findings.warn(std::string("EXTRAE_LABELS is ignored: ") + error.what());
  }
  // Not as damage, which would be taken for the input's.
  for (const io::Finding& flaw : flaws.all()) findings.warn(flaw.text);
}

}  // namespace extrae::cli
