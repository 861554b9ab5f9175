// Persistent collectives, which the calls on requests start and free.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// Adds the sizes of the collectives among these requests to the entry of the call that starts them. Returns
// how many of them are on MPI_COMM_WORLD.
int start_collectives(Call& call, Batch& entry, std::span<const MPI_Request> handles);
void forget_collective(MPI_Request handle);

}  // namespace extrae::mpi
