// The calls that move data, as events show them. Another library's calls need only rows in these tables.
#pragma once

#include <cstdint>

#include "report/totals.h"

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

enum class Pattern : uint8_t {
  kNone,
  kSend,     // its size is that of its message
  kReceive,  // the same
  kPut,
  kGet,
  kUpdate,  // the size goes each way
  kSwap,    // two values go out, and one comes back
  kLocal,   // such as a write to a file
  // The rest are collective.
  kBroadcast,
  kScatter,
  kGather,
  kAllGather,
  kAllToAll,
  kReduce,  // any whose members all have a buffer of one size, and a barrier
  kReduceScatter,
  kNeighbours,
};

Pattern pattern_of(const Label& call);

constexpr bool is_one_sided(Pattern pattern) { return pattern >= Pattern::kPut && pattern <= Pattern::kSwap; }
constexpr bool is_collective(Pattern pattern) { return pattern >= Pattern::kBroadcast; }

// Aggregated bandwidth is this times the size of a block, over the time.
uint64_t bandwidth_factor(Pattern pattern, uint64_t group_size);

}  // namespace extrae::report
