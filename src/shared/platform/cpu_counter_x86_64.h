#pragma once

#include <cpuid.h>

#include <cstdint>
#include <string_view>

namespace extrae::platform {

inline constexpr std::string_view kCpuCounterClockSource = "tsc";

// Not fenced: that would double the cost, and the merger keeps each row's time from running backwards.
inline uint64_t read_cpu_counter() { return __builtin_ia32_rdtsc(); }
inline void hold_back_cpu_counter() { asm volatile("lfence" ::: "memory"); }

inline bool cpu_counter_is_steady() {
  constexpr unsigned kPowerManagementLeaf = 0x80000007;
  constexpr unsigned kInvariantTsc = 1U << 8;
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid(kPowerManagementLeaf, &unused, &unused, &unused, &features) != 0 &&
         (features & kInvariantTsc) != 0;
}

}  // namespace extrae::platform
