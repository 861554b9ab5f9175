// How much each thread buffers, as the settings ask.
#pragma once

#include <cstdint>

#include "shared/config/settings.h"

namespace extrae::runtime {

inline constexpr uint64_t kLargestBuffer = uint64_t{1} << 30;

// Sizes are in bytes. 0 stands for one slot, which grows once it has filled.
struct BufferPlan {
  uint64_t first_thread_alone = 0;
  uint64_t first_thread = 0;
  uint64_t other_threads = 0;
};

BufferPlan plan_buffers(const config::Settings& settings);

}  // namespace extrae::runtime
