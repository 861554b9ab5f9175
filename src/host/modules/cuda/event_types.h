// The types and values of CUDA's events.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::modules::cuda {

inline constexpr uint32_t kCallType = 63000001;
inline constexpr uint32_t kBlockType = 63000904;
inline constexpr uint32_t kSharedMemoryType = 63000907;

void define_types();

// Above the fixed values and below 2^31. All processes and runs agree on it.
int64_t value_for_name(std::string_view name);

}  // namespace extrae::modules::cuda
