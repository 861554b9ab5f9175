#include "offline/write/otf2/mpi_calls.h"

#include <algorithm>
#include <array>

#include "offline/model/mpi.h"

namespace extrae::writers::otf2 {
namespace {

struct Collective {
  int64_t blocking;
  int64_t nonblocking;
  OTF2_CollectiveOp operation;
  OTF2_RegionRole role;
};

constexpr auto kCollectives = std::to_array<Collective>({
    {7, 157, OTF2_COLLECTIVE_OP_BCAST, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {8, 156, OTF2_COLLECTIVE_OP_BARRIER, OTF2_REGION_ROLE_BARRIER},
    {9, 154, OTF2_COLLECTIVE_OP_REDUCE, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {10, 155, OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {11, 158, OTF2_COLLECTIVE_OP_ALLTOALL, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {12, 159, OTF2_COLLECTIVE_OP_ALLTOALLV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {13, 162, OTF2_COLLECTIVE_OP_GATHER, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {14, 163, OTF2_COLLECTIVE_OP_GATHERV, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {15, 164, OTF2_COLLECTIVE_OP_SCATTER, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {16, 165, OTF2_COLLECTIVE_OP_SCATTERV, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {17, 160, OTF2_COLLECTIVE_OP_ALLGATHER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {18, 161, OTF2_COLLECTIVE_OP_ALLGATHERV, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {30, 167, OTF2_COLLECTIVE_OP_SCAN, OTF2_REGION_ROLE_COLL_OTHER},
    {80, 166, OTF2_COLLECTIVE_OP_REDUCE_SCATTER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {168, 169, OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {170, 171, OTF2_COLLECTIVE_OP_ALLTOALLW, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {214, 215, OTF2_COLLECTIVE_OP_EXSCAN, OTF2_REGION_ROLE_COLL_OTHER},
});

OTF2_RegionRole role_of_collective(int64_t call) {
  const auto* found = std::ranges::find_if(kCollectives, [&](const Collective& each) {
    return each.blocking == call || each.nonblocking == call;
  });
  return found != kCollectives.end() ? found->role : OTF2_RegionRole{OTF2_REGION_ROLE_COLL_OTHER};
}

}  // namespace

OTF2_RegionRole role_of_call(uint32_t type, int64_t call) {
  constexpr int64_t kFileOpen = 141;
  constexpr int64_t kFileClose = 142;
  switch (type) {
    case format::kMpiPointToPointType: return OTF2_REGION_ROLE_POINT2POINT;
    case format::kMpiCollectiveType: return role_of_collective(call);
    case format::kMpiOneSidedType: return OTF2_REGION_ROLE_RMA;
    case format::kMpiIoType:
      return call == kFileOpen || call == kFileClose ? OTF2_REGION_ROLE_FILE_IO_METADATA
                                                     : OTF2_REGION_ROLE_FILE_IO;
    default: return OTF2_REGION_ROLE_FUNCTION;
  }
}

std::optional<OTF2_CollectiveOp> collective_of_call(uint32_t call) {
  const auto* found = std::ranges::find(kCollectives, call, &Collective::blocking);
  return found != kCollectives.end() ? std::optional(found->operation) : std::nullopt;
}

bool has_root(uint32_t call) {
  const OTF2_RegionRole role = role_of_collective(call);
  return role == OTF2_REGION_ROLE_COLL_ONE2ALL || role == OTF2_REGION_ROLE_COLL_ALL2ONE;
}

std::optional<OTF2_RmaAtomicType> atomic_of_call(uint32_t call) {
  constexpr uint32_t kAccumulate = 67;
  constexpr uint32_t kGetAccumulate = 172;
  constexpr uint32_t kFetchAndOp = 184;
  constexpr uint32_t kCompareAndSwap = 185;
  constexpr uint32_t kRaccumulate = 353;
  constexpr uint32_t kRgetAccumulate = 354;
  switch (call) {
    case kRaccumulate:
    case kAccumulate: return OTF2_RMA_ATOMIC_TYPE_ACCUMULATE;
    case kRgetAccumulate:
    case kGetAccumulate:
    case kFetchAndOp: return OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE;
    case kCompareAndSwap: return OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP;
    default: return std::nullopt;
  }
}

bool is_get(uint32_t call, uint64_t received) {
  constexpr uint32_t kGet = 66;
  constexpr uint32_t kRget = 352;
  return call == kGet || call == kRget || received > 0;
}

}  // namespace extrae::writers::otf2
