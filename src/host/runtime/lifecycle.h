// Starting and ending a run, and who holds it open.
#pragma once

#include <span>

#include "extrae/tracer.h"

namespace extrae::runtime {

struct MergeJob;

// `front_end` is a small number. The run ends when no front-end that called init still holds it, so a
// repeated call is harmless, and Java's fini does not cut off a native library's events.
void init(unsigned front_end);
void fini(unsigned front_end);

// Sessions hold the run too. The id is 0 if nothing can be recorded.
int start_session(std::span<const extrae_setting_t> given);
// Writes the session's outputs, from the live files if the run goes on. False if one could not be written.
bool stop_session(int id);
// Saves the newest part of the run, which goes on. False if tracing is off, or it could not be written.
bool save_snapshot(const char* outputs, uint64_t last_ns);
// Whoever holds it.
bool end_run_now();

// These two return the merges that are due, and run none. The second leaves the run and its sessions open,
// with files that are complete so far.
MergeJob* stop_run();
MergeJob* save_run();

// Whether outputs or snapshots are asked for, and a binding should offer the command that it carries.
bool lacks_command();

// Whether the end of the run would write traces, and an end that leaves that to another process.
bool writes_outputs();
void end_run_without_outputs();

bool was_started_by_mpi();

}  // namespace extrae::runtime
