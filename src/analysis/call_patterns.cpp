#include "analysis/call_patterns.h"

#include <algorithm>
#include <array>

#include "model/paradigms.h"

namespace extrae::analysis {
namespace {

struct Calls {
  uint32_t type;
  Pattern pattern;
  std::array<int64_t, 12> values;  // the unused ones are 0
};

// Each has its nonblocking and vector forms with it.
constexpr auto kCalls = std::to_array<Calls>({
    {model::kMpiPointToPointType, Pattern::kSend, {1, 3, 33, 34, 35, 36, 37, 38, 41, 42}},
    {model::kMpiPointToPointType, Pattern::kReceive, {2, 192}},
    {model::kMpiCollectiveType, Pattern::kBroadcast, {7, 157}},
    {model::kMpiCollectiveType, Pattern::kScatter, {15, 16, 164, 165}},
    {model::kMpiCollectiveType, Pattern::kGather, {13, 14, 162, 163}},
    {model::kMpiCollectiveType, Pattern::kAllGather, {17, 18, 160, 161}},
    {model::kMpiCollectiveType, Pattern::kAllToAll, {11, 12, 158, 159, 170, 171}},
    {model::kMpiCollectiveType, Pattern::kBarrier, {8, 156}},
    {model::kMpiCollectiveType, Pattern::kReduce, {9, 154}},
    {model::kMpiCollectiveType, Pattern::kAllReduce, {10, 155}},
    {model::kMpiCollectiveType, Pattern::kScan, {30, 167, 214, 215}},
    {model::kMpiCollectiveType, Pattern::kReduceScatter, {80, 166, 168, 169}},
    {model::kMpiCollectiveType, Pattern::kNeighbours, {174, 175, 176, 177, 178, 179, 180, 181, 182, 183}},
    {model::kMpiOneSidedType, Pattern::kPut, {65, 67}},
    {model::kMpiOneSidedType, Pattern::kGet, {66}},
    {model::kMpiOneSidedType, Pattern::kUpdate, {172, 184}},
    {model::kMpiOneSidedType, Pattern::kSwap, {185}},
    {model::kMpiIoType, Pattern::kLocal, {143, 144, 145, 146, 147, 148, 149, 150, 199, 202, 207, 210}},

    // The values of modules/shmem/operations.h.
    {model::kShmemType, Pattern::kPut, {1, 2, 3, 4, 10, 11, 12, 13, 14, 15}},
    {model::kShmemType, Pattern::kGet, {5, 6, 7, 8, 16}},
    {model::kShmemType, Pattern::kUpdate, {17, 18, 19, 20, 21, 22}},
    {model::kShmemType, Pattern::kSwap, {23}},
    {model::kShmemType, Pattern::kBarrier, {40, 41, 42, 43}},
    {model::kShmemType, Pattern::kBroadcast, {44}},
    {model::kShmemType, Pattern::kConcatenate, {45}},
    {model::kShmemType, Pattern::kAllGather, {46}},
    {model::kShmemType, Pattern::kAllToAll, {47, 48}},
    {model::kShmemType, Pattern::kAllReduce, {49, 50, 51, 52, 53, 54, 55}},

    {model::kUpcType, Pattern::kPut, {1, 3, 6, 7}},
    {model::kUpcType, Pattern::kGet, {2, 4, 8}},
    {model::kUpcType, Pattern::kCopy, {5}},
    {model::kUpcType, Pattern::kBarrier, {10, 12}},  // a split barrier holds a thread in upc_wait
    {model::kUpcType, Pattern::kBroadcast, {14}},
    {model::kUpcType, Pattern::kScatter, {15}},
    {model::kUpcType, Pattern::kGather, {16}},
    {model::kUpcType, Pattern::kAllGather, {17}},
    {model::kUpcType, Pattern::kAllToAll, {18}},
    {model::kUpcType, Pattern::kPermute, {19}},
    {model::kUpcType, Pattern::kReduce, {20}},
    {model::kUpcType, Pattern::kScan, {21}},
});

}  // namespace

Pattern pattern_of(uint32_t type, int64_t call) {
  if (call == 0) return Pattern::kNone;
  for (const Calls& calls : kCalls) {
    if (calls.type == type && std::ranges::find(calls.values, call) != calls.values.end())
      return calls.pattern;
  }
  return Pattern::kNone;
}

}  // namespace extrae::analysis
