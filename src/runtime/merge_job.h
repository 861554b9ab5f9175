// Turns the raw files into EXTRAE_OUTPUT at the end of a run, by starting the `extrae` command: the merger
// and its libraries never enter the host.
#pragma once

#include <string_view>

#include "config/settings.h"
#include "runtime/recording.h"

namespace extrae::runtime {

struct MergeJob;

// Call once, at load: the loader may know the library by a relative path.
void remember_library_directory();

// Copies what the job needs. Null if no output was asked for.
MergeJob* prepare_merge(const config::Settings& settings, const Recording& recording,
                        std::string_view working_directory);

// Waits for it, then frees it. Hold no lock.
void run_merge(MergeJob* job);

}  // namespace extrae::runtime
