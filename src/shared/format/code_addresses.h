// Where records hold code addresses, and the definition that says which file the code came from.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "shared/format/catalogue.h"

namespace extrae::format {

struct Module {  // texts: path, build id in hexadecimal
  uint64_t begin;
  uint64_t end;
  uint64_t bias;  // an address in the process, less this, is the address in the file
};

inline constexpr auto kFunctionTypes = std::to_array<uint32_t>(
    {kOpenMpFunctionType, kUserFunctionType, kThreadRoutineType, kExecutedTaskType, kCreatedTaskType});

constexpr bool is_function_type(uint32_t type) {
  return type >= kFunctionTypes.front() && type <= kFunctionTypes.back() &&
         std::ranges::find(kFunctionTypes, type) != kFunctionTypes.end();
}

// Only in raw files, where it halves the size of a call: it stands for a user function and its line.
inline constexpr uint32_t kFunctionWithLineType = 60000902;

// Callers have levels from 1 to this. Samples have as many depths, from 0.
inline constexpr uint32_t kDeepestLevel = 100;
inline constexpr uint32_t kCallerLineType = 80000000;
inline constexpr uint32_t kSampleLineType = kSampleType + kLineTypeOffset;
// It is 1 on a sample whose callers reach the start of its thread.
inline constexpr uint32_t kWholeStackType = kSampleLineType + kDeepestLevel;
// It has no events. Its labels are those of the callers' lines that are in the system's code.
inline constexpr uint32_t kSystemLineType = 40000930;

// A function or a line, at any level.
constexpr bool is_caller_type(uint32_t type) {
  return (type > kCallerType && type <= kCallerType + kDeepestLevel) ||
         (type > kCallerLineType && type <= kCallerLineType + kDeepestLevel);
}

constexpr bool is_sample_type(uint32_t type) {
  return type >= kSampleType && type < kSampleLineType + kDeepestLevel;
}

}  // namespace extrae::format
