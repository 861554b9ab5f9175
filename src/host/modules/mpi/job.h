// The start and end of the MPI job: ranks as tasks of one run, their clocks, and who writes the trace.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// Negative unless MPI_Init or a session has started MPI, and in a job that is not traced.
[[gnu::visibility("hidden")]] extern constinit int world_rank;
// All processes of the job, while world_rank is not negative.
[[gnu::visibility("hidden")]] extern MPI_Group world_group;

// For MPI_Init, MPI_Init_thread and MPI_Session_init.
int initialize(Invocation& invocation, ThreadState& thread);
// For an MPI that was started without those, as by shmem_init. False if it is not running or is not to be
// traced.
bool adopt_started_mpi();
int finalize(Call& call);
int finalize_session(Call& call);

// Pauses and restarts as the setting control_glops says.
void count_world_collective();

inline bool is_wanted() {
  return settings.is_enabled && modules::is_gate_open() &&
         (__atomic_load_n(settings.options, __ATOMIC_RELAXED) & EXTRAE_MPI_OPTION) != 0;
}

}  // namespace extrae::mpi
