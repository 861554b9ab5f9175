// How a call moves data.
#pragma once

#include <cstdint>

namespace extrae::format {

enum class Pattern : uint8_t {
  kNone,
  kSend,     // its size is that of its message
  kReceive,  // the same
  kPut,
  kGet,
  kCopy,    // a put or a get
  kUpdate,  // the size goes each way
  kSwap,    // two values go out, and one comes back
  kLocal,   // such as a write to a file
  // The rest are collective.
  kBroadcast,
  kScatter,
  kGather,
  kAllGather,
  kConcatenate,  // the same, but a member knows only the size of its own block
  kAllToAll,
  kPermute,
  kBarrier,
  kReduce,
  kAllReduce,
  kScan,
  kReduceScatter,
  kNeighbours,
};

constexpr bool is_one_sided(Pattern pattern) { return pattern >= Pattern::kPut && pattern <= Pattern::kSwap; }
constexpr bool is_collective(Pattern pattern) { return pattern >= Pattern::kBroadcast; }

}  // namespace extrae::format
