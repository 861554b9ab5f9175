// Numbers and members of communicators.
#pragma once

#include "modules/mpi/call.h"

namespace extrae::mpi {

struct Communicator {
  uint64_t global_id;
  uint32_t number;  // 0 if it is invalid, or reaches outside this job: its messages are not recorded
  int rank;
  int size;
  int peers;  // the size of the remote group, or else its own
  bool is_inter;
};

inline constexpr uint64_t kWorldId = 1;

void define_world();
Communicator communicator_of(MPI_Comm handle);
inline Communicator communicator_of(const Call& call) {
  return communicator_of(call.get<MPI_Comm>(Role::kComm));
}

}  // namespace extrae::mpi
