#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::platform {

inline constexpr std::string_view kCpuCounterClockSource;

inline uint64_t read_cpu_counter() { return 0; }
inline void hold_back_cpu_counter() {}
inline bool cpu_counter_is_steady() { return false; }

}  // namespace extrae::platform
