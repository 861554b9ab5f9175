// One replay of a trace, for all the tables that are asked for.
#pragma once

#include "offline/analyse/totals/totals.h"
#include "offline/io/findings.h"
#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::report {

Totals collect(model::Trace& trace, const analysis::Presentation& presentation, const Needs& needs,
               io::Findings& findings);

}  // namespace extrae::report
