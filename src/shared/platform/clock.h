// The system's clocks, and whether the CPU counter may stand in for them.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::platform {

uint64_t monotonic_ns();
uint64_t monotonic_raw_ns();
uint64_t wall_ns();

// Why a read of the counter would fail in this thread; empty if it works. Where it traps, so do the C
// library's clocks, and from this call on those above ask the kernel instead.
std::string_view why_cpu_counter_is_unreadable();

// Empty when the counter is steady and the kernel keeps time with it, which it does only after checking that
// all processors agree.
std::string_view why_cpu_counter_is_unsafe();

struct PairedReading {
  uint64_t ticks;
  uint64_t monotonic_ns;
  uint64_t error_ticks;  // the most that `ticks` can be off; at least 1
};

// Both at as nearly one moment as a few tries allow. It never sleeps.
PairedReading read_with_monotonic_clock(uint64_t (*read_ticks)());

}  // namespace extrae::platform
