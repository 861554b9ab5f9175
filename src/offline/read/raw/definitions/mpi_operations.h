// The `collective` and `transfer` records, in the model's terms.
#pragma once

#include <optional>

#include "offline/classic/reserved.h"
#include "offline/model/mpi.h"
#include "offline/read/raw/definitions/communicators.h"
#include "offline/read/raw/files/cursor.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

inline bool is_call_of_communication(uint32_t type) { return is_communication(classic::paradigm_of(type)); }

// The record has only the value. The type follows from that of the call around it, and is otherwise MPI's.
inline classic::Event call_of_operation(const Record& record, uint32_t enclosing_type) {
  const bool is_collective = record.tag == format::Tag::kCollective;
  const uint32_t value = is_collective ? fields_of<format::Collective>(record).operation
                                       : fields_of<format::Transfer>(record).operation;
  if (enclosing_type == format::kShmemCallType || enclosing_type == format::kUpcCallType)
    return {enclosing_type, value};
  return {is_collective ? format::kMpiCollectiveType : format::kMpiOneSidedType, value};
}

// Without its thread, call and times. Empty if its communicator is not defined.
inline std::optional<model::Operation> mpi_operation(const Communicators& communicators, uint32_t task,
                                                     const Record& record) {
  const auto convert = [&](const auto& fields, uint32_t rank,
                           uint32_t window) -> std::optional<model::Operation> {
    const Communicators::Membership* membership = communicators.find(task, fields.communicator);
    if (membership == nullptr) return std::nullopt;
    return model::Operation{.is_collective = record.tag == format::Tag::kCollective,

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
