// What OTF2 calls MPI's operations, by their numbers in Paraver.
#pragma once

#include <otf2/otf2.h>

#include <cstdint>
#include <optional>

namespace extrae::writers::otf2 {

OTF2_RegionRole role_of_call(uint32_t type, int64_t call);

// Empty for a neighbourhood collective, which OTF2 lacks, and for a nonblocking one, whose end is not
// recorded.
std::optional<OTF2_CollectiveOp> collective_of_call(uint32_t call);
bool has_root(uint32_t call);

// Empty for a plain put or get.
std::optional<OTF2_RmaAtomicType> atomic_of_call(uint32_t call);
bool is_get(uint32_t call, uint64_t received);

}  // namespace extrae::writers::otf2
