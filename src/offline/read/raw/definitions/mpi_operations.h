// The `collective` and `transfer` records, in the model's terms.
#pragma once

#include <optional>

#include "offline/model/mpi.h"
#include "offline/read/raw/definitions/communicators.h"
#include "offline/read/raw/files/cursor.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

// Without its thread and times. Empty if its communicator is not defined.
inline std::optional<model::MpiOperation> mpi_operation(const Communicators& communicators, uint32_t task,
                                                        const Record& record) {
  const auto convert = [&](const auto& fields, uint32_t rank,
                           uint32_t window) -> std::optional<model::MpiOperation> {
    const Communicators::Membership* membership = communicators.find(task, fields.communicator);
    if (membership == nullptr) return std::nullopt;
    return model::MpiOperation{.is_collective = record.tag == format::Tag::kCollective,
                               .call = fields.operation,
                               .communicator = membership->communicator,
                               .peer = communicators.task_of(*membership, rank),
                               .window = window,
                               .sent = fields.sent,
                               .received = fields.received};
  };
  if (record.tag == format::Tag::kCollective) {
    const auto collective = fields_of<format::Collective>(record);
    return convert(collective, collective.root, 0);
  }
  const auto transfer = fields_of<format::Transfer>(record);
  return convert(transfer, transfer.target, transfer.window);
}

}  // namespace extrae::raw
