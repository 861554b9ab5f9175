// EXTRAE_OUTPUT and snapshots, for a script: the same plan and the same merge as in the runtime.
#pragma once

#include <memory>
#include <string>

#include "host/runtime/run_plan.h"
#include "shared/config/settings.h"
#include "shared/format/file_header.h"

namespace extrae::shell {

std::unique_ptr<runtime::RunPlan> plan_run(const config::Settings& settings,
                                           const format::FileHeader& header);

// Does nothing unless the settings ask for traces. Throws if one could not be written.
void write_outputs(const config::Settings& settings, const format::FileHeader& header,
                   const std::string& raw_file);

// Throws if it could not be written. 0 is the whole recording.
void write_snapshot(const config::Settings& settings, const format::FileHeader& header,
                    const std::string& raw_file, std::string_view outputs, uint64_t last_ns);

}  // namespace extrae::shell
