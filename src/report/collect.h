// One replay of a trace, for all the tables that are asked for.
#pragma once

#include "analysis/presentation.h"
#include "io/findings.h"
#include "model/trace.h"
#include "report/totals.h"

namespace extrae::report {

Totals collect(model::Trace& trace, const analysis::Presentation& presentation, const Needs& needs,
               io::Findings& findings);

}  // namespace extrae::report
