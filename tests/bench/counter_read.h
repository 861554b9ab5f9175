// The unit of all benchmarks: one bare read of the CPU counter.
#pragma once

#include <cstdint>

#include "shared/platform/clock.h"
#include "shared/platform/cpu_counter.h"

inline double counter_read_ns(uint64_t reads) {
  const uint64_t began = extrae::platform::monotonic_ns();
  for (uint64_t read = 0; read < reads; ++read) {
    const uint64_t ticks = extrae::platform::read_cpu_counter();
    asm volatile("" : : "r"(ticks));
  }
  return static_cast<double>(extrae::platform::monotonic_ns() - began) / static_cast<double>(reads);
}
