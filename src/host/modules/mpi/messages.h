// The ends of messages, and the requests that stand for them until they complete.
#pragma once

#include "host/modules/mpi/handle_map.h"

namespace extrae::mpi {

struct Operation {
  format::MessageEnd end;  // its id is from posting_of; a receive's partner and tag may be wildcards
  uint64_t serial;         // tells it from a later one that was given the same handle; never 0
  bool is_send;
  bool is_persistent;
  bool is_active;
  bool has_status;  // if not, all that is known of a receive is in `end`
};

[[gnu::visibility("hidden")]] extern constinit HandleMap<Operation> requests;

bool is_truncation(int code);
// Whether a receive that ended with this code took a message.
inline bool has_taken_message(int code) { return code == MPI_SUCCESS || is_truncation(code); }

// The end is left out if its communicator is 0.
void enter_with_send(Call& call, const format::MessageEnd& end);
void withdraw_send(Batch& batch, format::MessageEnd sent);
void add_receive(Call& call, Batch& batch, const Operation& operation, const MPI_Status& status);
// For a receive whose request the program frees without waiting for it.
void abandon_receive(Call& call, Batch& batch, MPI_Request handle);

}  // namespace extrae::mpi
