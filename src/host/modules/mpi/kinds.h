// The logic for each kind of call. A function that takes only the call forwards it once, and returns its
// result.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// messages.cpp
int send(Call& call);
int receive(Call& call);
int exchange(Call& call);
int post_exchange(Call& call);
int make_persistent(Call& call);
int start(Call& call);
int probe(Call& call);

// partitions.cpp
int mark_ready(Call& call);
// Gives the end its size and its channel. MPI pairs the n-th such send that is set up between two ranks with
// a tag with the n-th such receive, however they are started later.
void set_up_partitions(const Call& call, format::MessageEnd& end, bool is_send);
void forget_partitions(MPI_Request handle);

// completions.cpp
int complete(Call& call);
int poll(Call& call);
int free_request(Call& call);

// collectives.cpp
int collective(Call& call);
// Adds the sizes of the collectives among these requests to the entry of the call that starts them. Returns
// how many of them are on MPI_COMM_WORLD.
int start_collectives(Call& call, Batch& entry, std::span<const MPI_Request> handles);
void forget_collective(MPI_Request handle);

// communicators.cpp
int make_communicator(Call& call);
int free_communicator(Call& call);

// transfers.cpp
int make_window(Call& call);
int free_window(Call& call);
int access_window(Call& call);
int access_file(Call& call);

}  // namespace extrae::mpi
