// The run file that `extrae run` leaves in place of the raw files. Nobody has named it, so it replaces
// nothing but an earlier run's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/extrae/verbs.h"

namespace extrae::cli {

// So that it does not pass for the run file of a later run that fails.
void set_aside_run_file(const std::string& output);

// Returns its name, which may be one of the outputs. If it cannot be written, it warns and returns nothing.
// `start_ns` is when the run began.
std::string leave_run_file(readers::RecordedRun& run, const std::vector<std::string>& written,
                           bool overwrites, uint64_t start_ns, io::Findings& findings);

}  // namespace extrae::cli
