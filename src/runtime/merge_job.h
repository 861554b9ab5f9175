// Turns the raw files into traces at the end of a run, by starting the `extrae` command: the merger
// and its libraries never enter the host.
#pragma once

#include <string_view>

#include "config/settings.h"
#include "runtime/recording.h"

namespace extrae::runtime {

struct MergeJob;

// Call once, at load: the loader may know the library by a relative path.
void remember_installed_command();

// For bindings that carry the command with them. The file is kept open, so the caller may delete it. Hold the
// process lock.
bool has_command();
void adopt_command(const char* path);

// Copies what the job needs. Without `outputs` it is for those of the settings, and null if there are none.
MergeJob* prepare_merge(const config::Settings& settings, const Recording& recording,
                        std::string_view working_directory, std::string_view outputs = {});

// One job made of two, either of which may be null.
MergeJob* one_after_another(MergeJob* first, MergeJob* second);

// Waits for it, then frees it. Hold no lock. False if it failed.
bool run_merge(MergeJob* job);

// The same for the exit hook. The host's static objects are gone by then, so its other threads must not run
// on for the length of a merge. If there are any, the job waits until the rest of exit() is done, and the
// process then replaces itself with the command, which ends them as the exit would have.
void run_merge_at_exit(MergeJob* job);

}  // namespace extrae::runtime
