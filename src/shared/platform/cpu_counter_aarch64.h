#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::platform {

inline constexpr std::string_view kCpuCounterClockSource = "arch_sys_counter";

// Without the barrier the read may be done long before the code that precedes it.
inline uint64_t read_cpu_counter() {
  uint64_t ticks = 0;
  asm volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}

inline void hold_back_cpu_counter() { asm volatile("dsb ld" ::: "memory"); }

// The architecture requires it.
inline bool cpu_counter_is_steady() { return true; }

}  // namespace extrae::platform
