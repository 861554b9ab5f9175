#include "offline/write/otf2/calls.h"

#include <algorithm>
#include <array>

namespace extrae::writers::otf2 {
namespace {

using model::Pattern;
using model::Variant;

struct Collective {
  Pattern pattern;
  Variant variant;
  OTF2_CollectiveOp operation;
  OTF2_RegionRole role;
};

constexpr auto kCollectives = std::to_array<Collective>({
    {Pattern::kBarrier, Variant::kPlain, OTF2_COLLECTIVE_OP_BARRIER, OTF2_REGION_ROLE_BARRIER},
    {Pattern::kBroadcast, Variant::kPlain, OTF2_COLLECTIVE_OP_BCAST, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {Pattern::kScatter, Variant::kPlain, OTF2_COLLECTIVE_OP_SCATTER, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {Pattern::kScatter, Variant::kVector, OTF2_COLLECTIVE_OP_SCATTERV, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {Pattern::kGather, Variant::kPlain, OTF2_COLLECTIVE_OP_GATHER, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {Pattern::kGather, Variant::kVector, OTF2_COLLECTIVE_OP_GATHERV, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {Pattern::kAllGather, Variant::kPlain, OTF2_COLLECTIVE_OP_ALLGATHER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kAllGather, Variant::kVector, OTF2_COLLECTIVE_OP_ALLGATHERV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kConcatenate, Variant::kPlain, OTF2_COLLECTIVE_OP_ALLGATHERV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kAllToAll, Variant::kPlain, OTF2_COLLECTIVE_OP_ALLTOALL, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kAllToAll, Variant::kVector, OTF2_COLLECTIVE_OP_ALLTOALLV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kAllToAll, Variant::kGeneral, OTF2_COLLECTIVE_OP_ALLTOALLW, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kPermute, Variant::kPlain, OTF2_COLLECTIVE_OP_ALLTOALLV, OTF2_REGION_ROLE_COLL_OTHER},
    {Pattern::kReduce, Variant::kPlain, OTF2_COLLECTIVE_OP_REDUCE, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {Pattern::kAllReduce, Variant::kPlain, OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kScan, Variant::kPlain, OTF2_COLLECTIVE_OP_SCAN, OTF2_REGION_ROLE_COLL_OTHER},
    {Pattern::kScan, Variant::kExclusive, OTF2_COLLECTIVE_OP_EXSCAN, OTF2_REGION_ROLE_COLL_OTHER},
    {Pattern::kReduceScatter, Variant::kPlain, OTF2_COLLECTIVE_OP_REDUCE_SCATTER,
     OTF2_REGION_ROLE_COLL_ALL2ALL},
    {Pattern::kReduceScatter, Variant::kBlock, OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK,
     OTF2_REGION_ROLE_COLL_ALL2ALL},
});

const Collective* find_collective(const model::Role& role) {
  const auto* found = std::ranges::find_if(kCollectives, [&](const Collective& each) {
    return each.pattern == role.pattern && each.variant == role.variant;
  });
  return found != kCollectives.end() ? found : nullptr;
}

OTF2_RegionRole collective_role(const model::Role& role) {
  const Collective* collective = find_collective(role);
  return collective != nullptr ? collective->role : OTF2_RegionRole{OTF2_REGION_ROLE_COLL_OTHER};
}

}  // namespace

OTF2_Paradigm otf2_paradigm(model::Paradigm paradigm) {
  if (paradigm == model::Paradigm::kMpi) return OTF2_PARADIGM_MPI;
  return paradigm == model::Paradigm::kShmem ? OTF2_PARADIGM_SHMEM : OTF2_PARADIGM_UPC;
}

OTF2_Paradigm otf2_paradigm(const model::Category& category) {
  if (is_communication(category.paradigm)) return otf2_paradigm(category.paradigm);
  return category.origin == model::Origin::kTracer ? OTF2_PARADIGM_MEASUREMENT_SYSTEM : OTF2_PARADIGM_USER;
}

OTF2_RegionRole otf2_role(model::Region region) {
  if (!is_communication(region.category->paradigm))
    return region.category->origin == model::Origin::kTracer ? OTF2_REGION_ROLE_ARTIFICIAL
                                                             : OTF2_REGION_ROLE_CODE;
  switch (region.role().family) {
    case model::Family::kPointToPoint: return OTF2_REGION_ROLE_POINT2POINT;
    case model::Family::kCollective: return collective_role(region.role());
    case model::Family::kOneSided: return OTF2_REGION_ROLE_RMA;
    case model::Family::kFileData: return OTF2_REGION_ROLE_FILE_IO;
    case model::Family::kFileMetadata: return OTF2_REGION_ROLE_FILE_IO_METADATA;
    case model::Family::kNone: break;
  }
  return OTF2_REGION_ROLE_FUNCTION;
}

std::optional<OTF2_CollectiveOp> collective_of(const model::Role& role) {
  const Collective* collective = find_collective(role);
  return collective != nullptr && !role.is_nonblocking ? std::optional(collective->operation) : std::nullopt;
}

bool has_root(const model::Role& role) {
  return collective_role(role) == OTF2_REGION_ROLE_COLL_ONE2ALL ||
         collective_role(role) == OTF2_REGION_ROLE_COLL_ALL2ONE;
}

OperationCode OperationCode::of(const model::Role& role) {
  // In the order of model::Atomic.
  constexpr auto kAtomics = std::to_array<OTF2_RmaAtomicType>(
      {0, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, OTF2_RMA_ATOMIC_TYPE_INCREMENT,
       OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE, OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ADD,
       OTF2_RMA_ATOMIC_TYPE_FETCH_AND_INCREMENT, OTF2_RMA_ATOMIC_TYPE_SWAP,
       OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP});
  OperationCode code{collective_of(role).value_or(kAtomics.at(static_cast<size_t>(role.atomic))),
                     OTF2_RMA_SYNC_LEVEL_NONE, role.atomic != model::Atomic::kNone,
                     role.pattern == Pattern::kGet};
  if (role.pattern == Pattern::kBarrier) code.sync_level = OTF2_RMA_SYNC_LEVEL_PROCESS;
  if (role.completes_transfers) code.sync_level |= OTF2_RMA_SYNC_LEVEL_MEMORY;
  return code;
}

}  // namespace extrae::writers::otf2
