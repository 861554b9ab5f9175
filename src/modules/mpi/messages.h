// The ends of messages, and the requests that stand for them until they complete.
#pragma once

#include "modules/mpi/handle_map.h"

namespace extrae::mpi {

struct Operation {
  format::MessageEnd end;  // its id is the tick of posting, or 0 if that was not recorded
  uint64_t serial;         // tells it from a later one that was given the same handle; never 0
  bool is_send;
  bool is_persistent;
  bool is_active;
};

[[gnu::visibility("hidden")]] extern constinit HandleMap<Operation> requests;

// Whether a receive that ended with this code took a message.
bool has_taken_message(int code);

// Of `posted` it uses the communicator and the id.
void add_receive(Call& call, Batch& batch, const format::MessageEnd& posted, const MPI_Status& status);
void withdraw_send(Batch& batch, format::MessageEnd sent);

}  // namespace extrae::mpi
