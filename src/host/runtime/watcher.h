// The process's side of EXTRAE_SNAPSHOT_ON: it names its raw file to the watcher, which is another process,
// and waits for that at its end. Hold the process lock for all but the last.
#pragma once

#include "host/runtime/recording.h"
#include "host/runtime/run_plan.h"
#include "shared/config/settings.h"

namespace extrae::runtime {

// Does nothing if the recording is watched already.
void start_watching(const config::Settings& settings, const RunPlan& plan, const Recording& recording);

// A binding that has found no need for its copy of the command will offer it after a session has begun.
void expect_command(bool is_expected);

// The run ends. `recording` is null in a process that only merges for its children.
void note_end_for_watcher(const config::Settings& settings, const RunPlan& plan, const Recording* recording);

// After that, and before raw files may be deleted.
void wait_for_snapshots();

}  // namespace extrae::runtime
