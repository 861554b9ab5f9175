// What OTF2 calls the roles of regions, and the operations of MPI, OpenSHMEM and UPC.
#pragma once

#include <otf2/otf2.h>

#include <optional>

#include "offline/model/definitions.h"

namespace extrae::writers::otf2 {

OTF2_Paradigm otf2_paradigm(const model::Category& category);
// For a library of communication.
OTF2_Paradigm otf2_paradigm(model::Paradigm paradigm);
OTF2_RegionRole otf2_role(model::Region region);

// Empty for a neighbourhood collective, which OTF2 lacks, and for a nonblocking one, whose end is not
// recorded.
std::optional<OTF2_CollectiveOp> collective_of(const model::Role& role);
bool has_root(const model::Role& role);

// What a record needs of its call, in 32 bits.
struct OperationCode {
  static OperationCode of(const model::Role& role);

  uint8_t operation;  // a collective, or an atomic transfer
  uint8_t sync_level;
  bool is_atomic;
  bool is_get;  // even of no bytes
};

}  // namespace extrae::writers::otf2
