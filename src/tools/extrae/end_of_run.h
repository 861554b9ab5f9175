// A process with outputs writes its whole run as it ends, so the last one leaves the full trace. It spares
// itself the work only when another has done it, or is sure to.
#pragma once

#include "offline/io/findings.h"
#include "tools/extrae/finish.h"

namespace extrae::cli {

// It also removes the raw files that are no longer needed: the earlier run's, and on request this run's.
void write_run_outputs(const FinishRequest& request, bool has_late_records, io::Findings& findings);

}  // namespace extrae::cli
