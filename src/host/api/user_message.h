#pragma once

#include <cstdint>

#include "extrae/tracer.h"
#include "shared/format/payloads.h"

namespace extrae::api {

// One end of a message between tasks, as it is stored.
inline format::MessageEnd user_message(extrae_comm_partner_t partner, extrae_comm_tag_t tag, uint64_t size,
                                       extrae_comm_id_t id) {
  static_assert(EXTRAE_COMM_PARTNER_MYSELF == format::kOwnTask &&
                EXTRAE_COMM_PARTNER_ANY == format::kAnyTask);
  return {.partner = partner,
          .tag = tag,
          .size = size,
          .id = static_cast<uint64_t>(id),
          .communicator = format::kUserCommunicator,
          .channel = 0};
}

}  // namespace extrae::api
