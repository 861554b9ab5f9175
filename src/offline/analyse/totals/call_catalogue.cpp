#include "offline/analyse/totals/call_catalogue.h"

#include <array>

#include "offline/analyse/totals/known_types.h"
#include "offline/model/mpi.h"

namespace extrae::report {
namespace {

struct ParameterTypes {
  Parameter parameter;
  uint32_t first;
  uint32_t last = first;
};

constexpr auto kParameters = std::to_array<ParameterTypes>({
    {Parameter::kSent, format::kBytesSentType},
    {Parameter::kReceived, format::kBytesReceivedType},
    {Parameter::kGroup, format::kCommunicatorType},
    {Parameter::kSize, format::kTransferSizeType},
    {Parameter::kTarget, format::kTargetRankType},
    {Parameter::kSize, format::kMpiFileSizeType},
    {Parameter::kCall, format::kIoCallType},
    {Parameter::kSize, format::kIoSizeType},
    {Parameter::kCall, format::kHeapCallType},
    {Parameter::kSize, format::kHeapSizeType},
    {Parameter::kCaller, format::kCallerType + 1, format::kCallerType + format::kDeepestLevel},
    {Parameter::kCallerLine, format::kCallerLineType + 1, format::kCallerLineType + format::kDeepestLevel},
});

}  // namespace

Parameter parameter_of(uint32_t type) {
  if (model::is_call_type(type)) return Parameter::kCall;
  for (const ParameterTypes& types : kParameters) {
    if (type >= types.first && type <= types.last) return types.parameter;
  }
  return Parameter::kNone;
}

// The conventions of the UPC Operations Microbenchmarking Suite.
uint64_t bandwidth_factor(Pattern pattern, uint64_t group_size) {
  switch (pattern) {
    case Pattern::kBroadcast:
    case Pattern::kScatter:
    case Pattern::kGather: return group_size;
    case Pattern::kAllGather:
    case Pattern::kConcatenate: return group_size + group_size * group_size;
    case Pattern::kAllToAll: return group_size * group_size;
    default: return 1;
  }
}

}  // namespace extrae::report
