// The states of a thread that more than one module knows.
#pragma once

#include <cstdint>

namespace extrae::format {

inline constexpr uint32_t kIdleState = 0;
inline constexpr uint32_t kRunningState = 1;
inline constexpr uint32_t kNotCreatedState = 2;
inline constexpr uint32_t kSynchronizationState = 5;
inline constexpr uint32_t kForkJoinState = 7;
inline constexpr uint32_t kBlockedState = 9;
inline constexpr uint32_t kIoState = 12;
inline constexpr uint32_t kTracingDisabledState = 14;
inline constexpr uint32_t kOthersState = 15;
inline constexpr uint32_t kAllocatingState = 30;
inline constexpr uint32_t kFreeingState = 31;
inline constexpr uint32_t kQueuedState = 40;

}  // namespace extrae::format
