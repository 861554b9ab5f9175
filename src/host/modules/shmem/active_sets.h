// Active sets as communicators of the trace.
#pragma once

#include <cstdint>

namespace extrae::shmem {

struct ActiveSet {
  int start;
  int log_stride;
  int size;
};

// Far above those of the mpi module, which numbers the same task's communicators from 1.
inline constexpr uint32_t kWorld = 1U << 30;

void define_world(int pe_count);

// Defines it at its first use. 0 if it is not a set of the job's PEs, or if there have been too many.
uint32_t communicator_of(const ActiveSet& set, int pe_count);

}  // namespace extrae::shmem
