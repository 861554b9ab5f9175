// How each call of MPI, OpenSHMEM and UPC moves data. Another library's calls need only rows in the table.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "shared/format/catalogue.h"
#include "shared/format/pattern.h"

namespace extrae::format {

struct CallsOfPattern {
  uint32_t type;
  Pattern pattern;
  std::array<uint16_t, 12> values;  // the unused ones are 0
};

// Each has its nonblocking and vector forms with it.
inline constexpr auto kCallPatterns = std::to_array<CallsOfPattern>({
    {kMpiPointToPointType, Pattern::kSend, {1, 3, 33, 34, 35, 36, 37, 38, 41, 42, 301, 302}},
    {kMpiPointToPointType, Pattern::kReceive, {2, 192}},
    {kMpiCollectiveType, Pattern::kBroadcast, {7, 157}},
    {kMpiCollectiveType, Pattern::kScatter, {15, 16, 164, 165}},
    {kMpiCollectiveType, Pattern::kGather, {13, 14, 162, 163}},
    {kMpiCollectiveType, Pattern::kAllGather, {17, 18, 160, 161}},
    {kMpiCollectiveType, Pattern::kAllToAll, {11, 12, 158, 159, 170, 171}},
    {kMpiCollectiveType, Pattern::kBarrier, {8, 156}},
    {kMpiCollectiveType, Pattern::kReduce, {9, 154}},
    {kMpiCollectiveType, Pattern::kAllReduce, {10, 155}},
    {kMpiCollectiveType, Pattern::kScan, {30, 167, 214, 215}},
    {kMpiCollectiveType, Pattern::kReduceScatter, {80, 166, 168, 169}},
    {kMpiCollectiveType, Pattern::kNeighbours, {174, 175, 176, 177, 178, 179, 180, 181, 182, 183}},
    {kMpiOneSidedType, Pattern::kPut, {65, 67, 351, 353}},
    {kMpiOneSidedType, Pattern::kGet, {66, 352}},
    {kMpiOneSidedType, Pattern::kUpdate, {172, 184, 354}},
    {kMpiOneSidedType, Pattern::kSwap, {185}},
    {kMpiIoType, Pattern::kLocal, {143, 144, 145, 146, 147, 148, 149, 150, 199, 202, 207, 210}},

    // The values of shmem_calls.h.
    {kShmemCallType, Pattern::kPut, {1, 2, 3, 4, 10, 11, 12, 13, 14, 15}},
    {kShmemCallType, Pattern::kGet, {5, 6, 7, 8, 16}},
    {kShmemCallType, Pattern::kUpdate, {17, 18, 19, 20, 21, 22}},
    {kShmemCallType, Pattern::kSwap, {23}},
    {kShmemCallType, Pattern::kBarrier, {40, 41, 42, 43}},
    {kShmemCallType, Pattern::kBroadcast, {44}},
    {kShmemCallType, Pattern::kConcatenate, {45}},
    {kShmemCallType, Pattern::kAllGather, {46}},
    {kShmemCallType, Pattern::kAllToAll, {47, 48}},
    {kShmemCallType, Pattern::kAllReduce, {49, 50, 51, 52, 53, 54, 55}},

    {kUpcCallType, Pattern::kPut, {1, 3, 6, 7}},
    {kUpcCallType, Pattern::kGet, {2, 4, 8}},
    {kUpcCallType, Pattern::kCopy, {5}},
    {kUpcCallType, Pattern::kBarrier, {10, 12}},  // a split barrier holds a thread in upc_wait
    {kUpcCallType, Pattern::kBroadcast, {14}},
    {kUpcCallType, Pattern::kScatter, {15}},
    {kUpcCallType, Pattern::kGather, {16}},
    {kUpcCallType, Pattern::kAllGather, {17}},
    {kUpcCallType, Pattern::kAllToAll, {18}},
    {kUpcCallType, Pattern::kPermute, {19}},
    {kUpcCallType, Pattern::kReduce, {20}},
    {kUpcCallType, Pattern::kScan, {21}},
});

constexpr Pattern pattern_of(uint32_t type, int64_t call) {
  if (call == 0) return Pattern::kNone;
  for (const CallsOfPattern& calls : kCallPatterns) {
    if (calls.type == type && std::ranges::find(calls.values, call) != calls.values.end())
      return calls.pattern;
  }
  return Pattern::kNone;
}

}  // namespace extrae::format
