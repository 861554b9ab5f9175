// A flow's id is a mark, 15 random bits and a count from 1. The random bits keep apart the flows of a process
// that calls exec or has two runtimes, which is still one task.
#pragma once

#include <cstdint>

namespace extrae::format {

inline constexpr uint64_t kFlowMark = uint64_t{1} << 47;

// The id before the first.
constexpr uint64_t flow_base(uint64_t random) { return kFlowMark | (random & 0x7FFF) << 32; }

// For people to read. Any other number stays as it is.
constexpr uint64_t count_in_flow(uint64_t id) { return (id & kFlowMark) != 0 ? id & UINT32_MAX : id; }

}  // namespace extrae::format
