// Turns CUPTI's records of kernels, copies and memsets into spans on a track for each device and stream.
// Only the collector's thread calls it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "host/modules/cuda/cupti_library.h"

namespace extrae::modules::cuda {

inline constexpr std::array kActivityKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                           CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

// Returns how many records it left out for having no times, as work has that is not finished.
uint64_t record_activities(uint8_t* buffer, size_t size);

}  // namespace extrae::modules::cuda
