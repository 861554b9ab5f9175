#include "offline/write/otf2/pgas_calls.h"

#include <algorithm>
#include <array>

#include "shared/format/call_patterns.h"

namespace extrae::writers::otf2 {
namespace {

using format::Pattern;

struct PatternOperation {
  Pattern pattern;
  OTF2_CollectiveOp operation;
  OTF2_RegionRole role;
};

constexpr auto kPatternOperations = std::to_array<PatternOperation>({
    {Pattern::kBarrier, OTF2_COLLECTIVE_OP_BARRIER, OTF2_REGION_ROLE_BARRIER},
    {Pattern::kBroadcast, OTF2_COLLECTIVE_OP_BCAST, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {Pattern::kScatter, OTF2_COLLECTIVE_OP_SCATTER, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {Pattern::kGather, OTF2_COLLECTIVE_OP_GATHER, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {Pattern::kAllGather, OTF2_COLLECTIVE_OP_ALLGATHER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kConcatenate, OTF2_COLLECTIVE_OP_ALLGATHERV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kAllToAll, OTF2_COLLECTIVE_OP_ALLTOALL, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kPermute, OTF2_COLLECTIVE_OP_ALLTOALLV, OTF2_REGION_ROLE_COLL_OTHER},
    {Pattern::kReduce, OTF2_COLLECTIVE_OP_REDUCE, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {Pattern::kAllReduce, OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kScan, OTF2_COLLECTIVE_OP_SCAN, OTF2_REGION_ROLE_COLL_OTHER},
});

// By the values of modules/shmem/operations.h.
std::optional<OTF2_RmaAtomicType> shmem_atomic(int64_t call) {
  // clang-format off
  switch (call) {
    case 10: case 11: case 13: case 14: case 15: return OTF2_RMA_ATOMIC_TYPE_ACCUMULATE;
    case 12: return OTF2_RMA_ATOMIC_TYPE_INCREMENT;
    case 16: case 20: case 21: case 22: return OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE;
    case 17: return OTF2_RMA_ATOMIC_TYPE_SWAP;
    case 18: return OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ADD;
    case 19: return OTF2_RMA_ATOMIC_TYPE_FETCH_AND_INCREMENT;
    case 23: return OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP;
    default: return std::nullopt;
  }
  // clang-format on
}

// shmem_sync_all and shmem_sync are barriers that complete no transfer.
OTF2_RmaSyncLevel barrier_level(model::Paradigm paradigm, int64_t call) {
  if (paradigm == model::Paradigm::kShmem && (call == 42 || call == 43)) return OTF2_RMA_SYNC_LEVEL_PROCESS;
  return OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY;
}

}  // namespace

OTF2_Paradigm otf2_paradigm(model::Paradigm paradigm) {
  constexpr auto kNumbers =
      std::to_array<OTF2_Paradigm>({OTF2_PARADIGM_MPI, OTF2_PARADIGM_SHMEM, OTF2_PARADIGM_UPC});
  static_assert(kNumbers.size() == model::kParadigms.size());
  return kNumbers[static_cast<size_t>(paradigm)];
}

PgasCall describe_pgas_call(model::Paradigm paradigm, int64_t call) {
  const Pattern pattern = format::pattern_of(info(paradigm).first_type, call);
  PgasCall described{.is_get = pattern == Pattern::kGet};
  if (format::is_one_sided(pattern)) described.role = OTF2_REGION_ROLE_RMA;
  if (paradigm == model::Paradigm::kShmem) described.atomic = shmem_atomic(call);
  if (pattern == Pattern::kBarrier) described.sync_level = barrier_level(paradigm, call);
  if (const auto* found = std::ranges::find(kPatternOperations, pattern, &PatternOperation::pattern);
      found != kPatternOperations.end()) {
    described.role = found->role;
    described.collective = found->operation;
  }
  return described;
}

}  // namespace extrae::writers::otf2
