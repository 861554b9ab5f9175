// What OTF2 calls the operations of OpenSHMEM and UPC, whose collectives are on windows too.
#pragma once

#include <otf2/otf2.h>

#include <cstdint>
#include <optional>

#include "offline/model/paradigms.h"

namespace extrae::writers::otf2 {

OTF2_Paradigm otf2_paradigm(model::Paradigm paradigm);

struct PgasCall {
  OTF2_RegionRole role = OTF2_REGION_ROLE_FUNCTION;
  std::optional<OTF2_CollectiveOp> collective{};
  OTF2_RmaSyncLevel sync_level = OTF2_RMA_SYNC_LEVEL_NONE;
  std::optional<OTF2_RmaAtomicType> atomic{};
  bool is_get = false;  // even of no bytes
};

PgasCall describe_pgas_call(model::Paradigm paradigm, int64_t call);

}  // namespace extrae::writers::otf2
