#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::platform {

inline constexpr std::string_view kCpuCounterClockSource = "timebase";

// Special register 268 is the time base.
inline uint64_t read_cpu_counter() {
  uint64_t ticks = 0;
  asm volatile("mfspr %0, 268" : "=r"(ticks));
  return ticks;
}

inline void hold_back_cpu_counter() { asm volatile("isync" ::: "memory"); }

// It has an oscillator of its own.
inline bool cpu_counter_is_steady() { return true; }

}  // namespace extrae::platform
