#include "report/call_catalogue.h"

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
