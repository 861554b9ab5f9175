// Burst mode: instead of the calls, the long stretches of computation between them.
#pragma once

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

// 0 in detailed mode.
inline uint64_t burst_threshold_ns() {
  const uint64_t chosen = __atomic_load_n(settings.chosen_threshold_ns, __ATOMIC_RELAXED);
  return chosen != UINT64_MAX ? chosen : settings.burst_threshold_ns;
}

// At the entry of a call. It also notes a change of mode, which `threshold_ns` 0 is.
void end_computation(ThreadState& thread, uint64_t threshold_ns, bool is_last);
// At its exit, in burst mode.
void begin_computation(ThreadState& thread);

}  // namespace extrae::mpi
