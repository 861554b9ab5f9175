// One replay of a trace, or one reading of a profile, for all the tables that are asked for.
#pragma once

#include "offline/analyse/totals/needs.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::report {

Totals collect(model::Trace& trace, const Needs& needs, io::Findings& findings);

}  // namespace extrae::report
