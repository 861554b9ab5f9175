// The start and end of the MPI job: ranks as tasks of one run, their clocks, and who writes the trace.
#pragma once

#include "modules/mpi/call.h"

namespace extrae::mpi {

// Negative outside MPI_Init and MPI_Finalize, and in a job that is not traced.
[[gnu::visibility("hidden")]] extern constinit int world_rank;

int initialize(Invocation& invocation, ThreadState& thread);
int finalize(Call& call);

// Pauses and restarts as the setting control_glops says.
void count_world_collective();

inline bool is_wanted() {
  return settings.is_enabled && modules::is_gate_open() && modules::has_option(EXTRAE_MPI_OPTION);
}

}  // namespace extrae::mpi
