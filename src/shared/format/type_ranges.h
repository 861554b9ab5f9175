// What event types are for, by their numbers. A profile and a report on a trace must agree on it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "shared/format/code_addresses.h"

namespace extrae::format {

struct TypeRange {
  uint32_t first;
  uint32_t last = first;
};

// Extrae's and ours, as opposed to those that a program chooses.
inline constexpr auto kReservedTypes = std::to_array<TypeRange>({
    {kSampleType, 32999999},
    {40000000, 46999999},
    {48000000, 48000004},
    {50000000, 50999999},
    {kShmemCallType},
    {kUpcCallType, kUpcCallType + 3},
    {kFirstBurstTotalType, kLastBurstTotalType},
    {60000000, 61999999},
    {63000000, 63999999},
    {68000000, 68000999},
    {kCallerType, kCallerType + kDeepestLevel},
    {kCallerLineType, kCallerLineType + kDeepestLevel},
});

// What the tracer says of itself and of the process, in order.
inline constexpr auto kBookkeepingTypes = std::to_array<TypeRange>({
    {kApplicationType, kFlushType},
    {kTracingType},
    {kModeType},
    {40000033},  // the CPU
    {kProcessIdType, kForkDepthType},
    {40000050},  // the raw clock
    {40000133},  // how often the CPU is read
    {kLostRecordsType, kCpuTimeType},
    {kCounterSetType},
});

// Their values only say more about another type's.
inline constexpr auto kAttributeTypes = std::to_array<TypeRange>({
    {kDescriptorKindType},
    {kFileNameType},
    {kCreatedTaskType},
    {kOpenMpFunctionType + kLineTypeOffset, kCreatedTaskType + kLineTypeOffset},
    {kLockNameType},
    {kWorkflowTaskType, kLastTaskFigureType},
});

constexpr bool is_in(std::span<const TypeRange> ranges, uint32_t type) {
  return std::ranges::any_of(ranges,
                             [&](TypeRange range) { return type >= range.first && type <= range.last; });
}

}  // namespace extrae::format
