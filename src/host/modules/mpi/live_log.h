// A line on stderr before each call, in the form of Open MPI's libompitrace.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// `rank` is negative before MPI_Init.
void log_call(const Invocation& invocation, int rank);

}  // namespace extrae::mpi
