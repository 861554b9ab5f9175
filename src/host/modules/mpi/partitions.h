// Partitioned communication. Each start of such a request is one message, sent when its last partition is
// ready.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// Gives the end its size and its channel. MPI pairs the n-th such send that is set up between two ranks with
// a tag with the n-th such receive, however they are started later.
void set_up_partitions(const Call& call, format::MessageEnd& end, bool is_send);
void forget_partitions(MPI_Request handle);

}  // namespace extrae::mpi
