// The chain of work and messages that set the length of a run.
#pragma once

#include "offline/analyse/tables/table.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"
#include "offline/model/window.h"

namespace extrae::report {

Table critical_path(model::Trace& trace, const model::Window& window, io::Findings& findings);

}  // namespace extrae::report
