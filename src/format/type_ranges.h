// What event types are for, by their numbers. A profile and a report on a trace must agree on it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "format/code_addresses.h"

namespace extrae::format {

// The calls of MPI have five types. Those of OpenSHMEM and UPC have values of ours.
inline constexpr uint32_t kFirstMpiType = 50000001;
inline constexpr uint32_t kLastMpiType = 50000005;
inline constexpr uint32_t kShmemCallType = 52000000;
inline constexpr uint32_t kUpcCallType = 53000000;

struct TypeRange {
  uint32_t first;
  uint32_t last = first;
};

// Extrae's and ours, as opposed to those that a program chooses.
inline constexpr auto kReservedTypes = std::to_array<TypeRange>({
    {30000000, 32999999},
    {40000000, 46999999},
    {48000000, 48000004},
    {50000000, 50999999},
    {kShmemCallType},
    {kUpcCallType, kUpcCallType + 3},
    {54000000, 54999999},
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
    {40000018},  // the mode
    {40000033},  // the CPU
    {kProcessIdType, kForkDepthType},
    {40000050},  // the raw clock
    {40000133},  // how often the CPU is read
    {kLostRecordsType, kOverwrittenRecordsType},
    {41999999},  // the set of counters
});

// Their values only say more about another type's.
inline constexpr auto kAttributeTypes = std::to_array<TypeRange>({
    {40000013},            // a descriptor's kind
    {40000059},            // a file's name
    {60000024},            // the function of an OpenMP task that is being created
    {60000118, 60000124},  // the lines of functions
    {68000002, 68000099},  // a task of a workflow's process, and its figures
});

constexpr bool is_in(std::span<const TypeRange> ranges, uint32_t type) {
  return std::ranges::any_of(ranges,
                             [&](TypeRange range) { return type >= range.first && type <= range.last; });
}

}  // namespace extrae::format
