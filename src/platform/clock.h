// The system's clocks, and whether the CPU counter may stand in for them.
#pragma once

#include <cstdint>

namespace extrae::platform {

uint64_t monotonic_ns();
uint64_t wall_ns();

// True when the counter is steady and the kernel keeps time with it, which it does only after checking
// that all processors agree.
bool cpu_counter_is_safe();

struct CounterReading {
  uint64_t ticks;
  uint64_t monotonic_ns;
};

// Both at as nearly one moment as a few tries allow. It never sleeps.
CounterReading read_counter_and_clock();

}  // namespace extrae::platform
