#include "report/call_catalogue.h"

#include <algorithm>
#include <array>

#include "model/mpi.h"
#include "report/known_types.h"

namespace extrae::report {
namespace {

constexpr uint32_t kIoType = 40000004;
constexpr uint32_t kHeapType = 40000040;

struct ParameterTypes {
  Parameter parameter;
  uint32_t first;
  uint32_t last = first;
};

constexpr auto kParameters = std::to_array<ParameterTypes>({
    {Parameter::kCall, model::kMpiPointToPointType, model::kMpiIoType},
    {Parameter::kSent, 50100001},
    {Parameter::kReceived, 50100002},
    {Parameter::kGroup, model::kMpiCommunicatorType},
    {Parameter::kSize, 50001000},
    {Parameter::kTarget, 50001001},
    {Parameter::kSize, 50000110},
    {Parameter::kCall, kIoType},
    {Parameter::kSize, 40000011},
    {Parameter::kCall, kHeapType},
    {Parameter::kSize, 40000041},
    {Parameter::kCaller, kCallerType + 1, kCallerType + kDeepestCaller},
    {Parameter::kCallerLine, kCallerLineType + 1, kCallerLineType + kDeepestCaller},
});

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
    {model::kMpiCollectiveType, Pattern::kReduce, {8, 9, 10, 30, 154, 155, 156, 167, 214, 215}},
    {model::kMpiCollectiveType, Pattern::kReduceScatter, {80, 166, 168, 169}},
    {model::kMpiCollectiveType, Pattern::kNeighbours, {174, 175, 176, 177, 178, 179, 180, 181, 182, 183}},
    {model::kMpiOneSidedType, Pattern::kPut, {65, 67}},
    {model::kMpiOneSidedType, Pattern::kGet, {66}},
    {model::kMpiOneSidedType, Pattern::kUpdate, {172, 184}},
    {model::kMpiOneSidedType, Pattern::kSwap, {185}},
    {model::kMpiIoType, Pattern::kLocal, {143, 144, 145, 146, 147, 148, 149, 150, 199, 202, 207, 210}},
});

}  // namespace

Parameter parameter_of(uint32_t type) {
  for (const ParameterTypes& types : kParameters) {
    if (type >= types.first && type <= types.last) return types.parameter;
  }
  return Parameter::kNone;
}

Pattern pattern_of(const Label& call) {
  for (const Calls& calls : kCalls) {
    if (calls.type == call.type && std::ranges::find(calls.values, call.value) != calls.values.end())
      return calls.pattern;
  }
  return Pattern::kNone;
}

// The conventions of the UPC Operations Microbenchmarking Suite.
uint64_t bandwidth_factor(Pattern pattern, uint64_t group_size) {
  switch (pattern) {
    case Pattern::kBroadcast:
    case Pattern::kScatter:
    case Pattern::kGather: return group_size;
    case Pattern::kAllGather: return group_size + group_size * group_size;
    case Pattern::kAllToAll: return group_size * group_size;
    default: return 1;
  }
}

}  // namespace extrae::report
