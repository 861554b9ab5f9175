// The calls that move data, as events show them.
#pragma once

#include <cstdint>

#include "offline/analyse/totals/totals.h"
#include "shared/format/call_patterns.h"

namespace extrae::report {

// What an event says about the call that is open on its thread.
enum class Parameter : uint8_t {
  kNone,
  kCall,  // begins one, or ends it with 0
  kSent,
  kReceived,
  kSize,
  kGroup,   // the id of a communicator in the topology; without one, all tasks of the application
  kTarget,  // a rank in the group
  kCaller,
  kCallerLine,
};

Parameter parameter_of(uint32_t type);

using format::Pattern;

inline Pattern pattern_of(const Label& call) { return format::pattern_of(call.type, call.value); }

// Aggregated bandwidth is this times the size of a block, over the time.
uint64_t bandwidth_factor(Pattern pattern, uint64_t group_size);

}  // namespace extrae::report
