// When a process merges. An exit destroys what other threads may use, and untraced it would end them a moment
// later. So if there are any, the merge comes first, and after that none is waited for while they run.
// Hold no lock in these calls.
#pragma once

namespace extrae::runtime {

struct MergeJob;

// These two return false if an output could not be written.
bool merge(MergeJob* jobs);
bool end_run();

// Another process will merge what this one has recorded so far. This one then merges only if it records more.
void leave_outputs_to_another();

// Call it as exit() begins, before anything is destroyed.
void begin_exit();
// True during the merge that begin_exit may start, which is no part of the program. Signal-safe.
bool is_merging_at_exit();

}  // namespace extrae::runtime
