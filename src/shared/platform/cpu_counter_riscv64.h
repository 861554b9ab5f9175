#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::platform {

inline constexpr std::string_view kCpuCounterClockSource = "riscv_clocksource";

// Not rdcycle, which follows the core's frequency and is forbidden to programs since Linux 6.6.
inline uint64_t read_cpu_counter() {
  uint64_t ticks = 0;
  asm volatile("rdtime %0" : "=r"(ticks));
  return ticks;
}

// A read of the time counts as device input.
inline void hold_back_cpu_counter() { asm volatile("fence r, i" ::: "memory"); }

// The architecture requires it.
inline bool cpu_counter_is_steady() { return true; }

}  // namespace extrae::platform
