// Folds one thread's traffic, and the calls of MPI, PGAS, I/O and the heap that it came from.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "shared/fold/table.h"
#include "shared/format/decoded.h"
#include "shared/format/type_ranges.h"

namespace extrae::fold {

// Of MPI, OpenSHMEM or UPC.
constexpr bool is_communication_type(uint32_t type) {
  return (type >= format::kMpiPointToPointType && type <= format::kMpiIoType) ||
         type == format::kShmemCallType || type == format::kUpcCallType;
}

class Calls {
 public:
  explicit Calls(Table& table) : table_(table) {}

  // A quick test that passes every type that event() has a use for.
  static bool may_concern(uint32_t type) {
    return type - format::kIoCallType <= format::kUpcCallType - format::kIoCallType;
  }

  // A value of a type of calls begins one, and 0 ends it.
  void event(uint32_t row, uint64_t ticks, uint32_t type, uint64_t value);
  // A `send`, `receive`, `collective`, `transfer` or `call_stack`. One on a track belongs to no call.
  void add(uint32_t row, const format::Record& record, bool is_on_track = false);
  // For a call whose end was not recorded, which has no duration as an operation.
  void forget_operation(uint32_t type);
  // Their ends were not recorded.
  void end_all(uint32_t row, uint64_t ticks);

  std::span<const format::OpenCall> open() const { return {open_.data(), count_}; }
  bool reopen(const format::OpenCall& call);

 private:
  uint64_t callers_of(uint32_t row, const format::Record& record);
  void end(uint32_t row, uint64_t ticks, size_t index);
  void add_message(uint32_t row, const format::Record& record, format::OpenCall* call);
  void add_transfer(uint32_t row, const format::Record& record, format::OpenCall* call);

  Table& table_;
  std::array<format::OpenCall, 8> open_{};  // one of each type at most
  size_t count_ = 0;
};

}  // namespace extrae::fold
