// The logic for each kind of call. Each forwards the call once, and returns its result.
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

// completions.cpp
int complete(Call& call);
int poll(Call& call);
int free_request(Call& call);

// collectives.cpp
int collective(Call& call);

// communicators.cpp
int make_communicator(Call& call);
int free_communicator(Call& call);

// transfers.cpp
int make_window(Call& call);
int free_window(Call& call);
int access_window(Call& call);
int access_file(Call& call);

}  // namespace extrae::mpi
