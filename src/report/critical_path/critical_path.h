// The chain of work and messages that set the length of a run.
#pragma once

#include "analysis/presentation.h"
#include "io/findings.h"
#include "model/trace.h"
#include "report/table.h"

namespace extrae::report {

Table critical_path(model::Trace& trace, const analysis::Presentation& presentation, io::Findings& findings);

}  // namespace extrae::report
