// Numbers and members of communicators.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

struct Communicator {
  uint64_t global_id;
  uint32_t number;  // 0 if it is invalid, or reaches outside this job: its messages are not recorded
  int rank;
  int size;
  int peers;  // the size of the remote group, or else its own
  bool is_inter;
};

[[gnu::visibility("hidden")]] extern constinit Communicator world;
void define_world();

inline void add_communicator(Batch& entry, uint32_t number) {
  if (number != 0) entry.event(named<format::kCommunicatorType>("Communicator in MPI Global OP"), number);
}

Communicator find_communicator(MPI_Comm handle);
inline Communicator communicator_of(const Call& call) {
  auto handle = call.get<MPI_Comm>(Role::kComm);
  return handle == MPI_COMM_WORLD ? world : find_communicator(handle);
}

}  // namespace extrae::mpi
