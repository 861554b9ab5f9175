#include "shared/fold/calls.h"

#include <cstring>

#include "shared/format/call_patterns.h"
#include "shared/format/payloads.h"

namespace extrae::fold {
namespace {

using format::fields_of;
using format::OpenCall;
using format::Pattern;
using format::Tag;

// The sizes tell which way a transfer goes, unless it is empty.
bool fetches_when_empty(uint32_t type, uint32_t call) {
  const bool is_mpi = type != format::kShmemCallType && type != format::kUpcCallType;
  const Pattern pattern = format::pattern_of(is_mpi ? format::kMpiOneSidedType : type, call);
  return pattern != Pattern::kPut && pattern != Pattern::kCopy;
}

void add_traffic(Total& total, uint64_t count, uint64_t bytes) {
  total.count += count;
  if (__builtin_add_overflow(total.sum, bytes, &total.sum)) total.sum = UINT64_MAX;
}

void set_operation(OpenCall& call, uint32_t group_size, uint64_t block_size) {
  call.group_size = group_size;
  call.block_size = block_size;
}

// In OpenCall::caller, it says that the rest is the index of a frame's total and no address.
constexpr uint64_t kFrameBit = uint64_t{1} << 63;

}  // namespace

void Calls::event(uint32_t row, uint64_t ticks, uint32_t type, uint64_t value) {
  if (is_communication_type(type) || type == format::kIoCallType || type == format::kHeapCallType) {
    for (size_t index = 0; index < count_; ++index) {
      if (open_[index].type == type) end(row, ticks, index);
    }
    if (value != 0) reopen({ticks, 0, 0, 0, 0, 0, 0, 0, type, value});
    return;
  }
  if (count_ == 0 || static_cast<int64_t>(value) < 0) return;
  OpenCall& call = open_[count_ - 1];
  if (type == format::kBytesSentType) call.sent = std::max(call.sent, value);
  if (type == format::kIoSizeType || type == format::kHeapSizeType || type == format::kMpiFileSizeType ||
      type == format::kTransferSizeType)
    call.size = std::max(call.size, value);
  if (type == format::kMpiFileSizeType) set_operation(call, 1, call.size);
  if (type == format::kTransferSizeType) set_operation(call, 2, call.size);
}

bool Calls::reopen(const OpenCall& call) {
  if (count_ == open_.size()) return false;
  open_[count_++] = call;
  return true;
}

// Only the reader can tell which of several callers is the site, so they are kept as a chain of totals.
// Without room for that, the nearest stands.
uint64_t Calls::callers_of(uint32_t row, const format::Record& record) {
  uint64_t nearest = 0;
  uint32_t nearest_level = 0;
  uint32_t frame = 0;
  uint32_t level = fields_of<format::CallStack>(record).first_level;
  for (size_t offset = sizeof(format::CallStack);
       offset + format::kWordSize <= record.rest.size() && level <= format::kDeepestLevel;
       offset += format::kWordSize, ++level) {
    uint64_t address = 0;
    std::memcpy(&address, record.rest.data() + offset, sizeof address);
    if (address == 0) continue;
    if (nearest == 0) {
      nearest = address;
      nearest_level = level;
      continue;
    }
    if (frame == 0) frame = table_.try_index({TotalKind::kFrame, row, 0, nearest_level, nearest});
    if (frame != 0) frame = table_.try_index({TotalKind::kFrame, frame, 0, level, address});
    if (frame == 0) break;
  }
  return frame != 0 ? kFrameBit | frame : nearest;
}

void Calls::end(uint32_t row, uint64_t ticks, size_t index) {
  const OpenCall& call = open_[index];
  const uint64_t duration = ticks - call.begin;
  TotalKey key{TotalKind::kSite, row, call.type, static_cast<uint32_t>(call.value), call.caller};
  if (const uint64_t frame = call.caller ^ kFrameBit; frame < table_.end()) {
    key.parent = static_cast<uint32_t>(frame);
    key.value = 0;
  }
  const uint32_t site = table_.index_of(key);
  Total& total = table_[site];
  ++total.count;
  total.sum += duration;
  total.first += call.size;
  total.second += call.sent;
  if (call.messages > 0) add_traffic(table_.of({TotalKind::kSiteTraffic, site}), call.messages, call.bytes);
  if (call.group_size != 0) {
    Total& operation = table_.of({TotalKind::kOperation, site, call.group_size, 0, call.block_size});
    ++operation.count;
    add_duration(operation, duration);
  }
  for (--count_; index < count_; ++index) open_[index] = open_[index + 1];
}

void Calls::forget_operation(uint32_t type) {
  for (OpenCall& call : std::span(open_.data(), count_)) {
    if (call.type == type) call.group_size = 0;
  }
}

void Calls::end_all(uint32_t row, uint64_t ticks) {
  for (OpenCall& call : std::span(open_.data(), count_)) call.group_size = 0;
  while (count_ > 0) end(row, ticks, count_ - 1);
}

// A withdrawal does not say how large its send was, so `first` counts them apart.
void Calls::add_message(uint32_t row, const format::Record& record, OpenCall* call) {
  const auto end = fields_of<format::MessageEnd>(record);
  const bool is_send = record.tag == Tag::kSend;
  Total& pair =
      table_.of({is_send ? TotalKind::kSent : TotalKind::kReceived, row, end.communicator, 0, end.partner});
  const bool is_of_mpi =
      end.communicator != format::kUserCommunicator && end.communicator != format::kFlowCommunicator;
  if (is_send && is_of_mpi && end.size == format::kWithdrawn) {
    ++pair.first;
    if (call != nullptr && call->begin == end.id) call->messages = call->bytes = call->group_size = 0;
    return;
  }
  add_traffic(pair, 1, end.size);
  if (call == nullptr) {
    if (is_send) add_traffic(table_.of({TotalKind::kSiteTraffic, row}), 1, end.size);
  } else if (is_send) {
    ++call->messages;
    call->bytes += end.size;
    if (call->type == format::kMpiPointToPointType) set_operation(*call, 2, call->bytes);
  } else if (format::pattern_of(call->type, static_cast<int64_t>(call->value)) == Pattern::kReceive) {
    set_operation(*call, 2, end.size);
  }
}

void Calls::add_transfer(uint32_t row, const format::Record& record, OpenCall* call) {
  const auto transfer = fields_of<format::Transfer>(record);
  const auto count = [&](TotalKind kind, uint64_t bytes) {
    add_traffic(table_.of({kind, row, transfer.communicator, 0, transfer.target}), 1, bytes);
    if (call == nullptr) return;
    ++call->messages;
    call->bytes += bytes;
  };
  const bool fetches =
      transfer.received > 0 ||
      (transfer.sent == 0 && fetches_when_empty(call != nullptr ? call->type : 0, transfer.operation));
  if (transfer.sent > 0 || !fetches) count(TotalKind::kPut, transfer.sent);
  if (fetches) count(TotalKind::kFetched, transfer.received);
}

void Calls::add(uint32_t row, const format::Record& record, bool is_on_track) {
  OpenCall* call = count_ > 0 && !is_on_track ? &open_[count_ - 1] : nullptr;
  if (record.tag == Tag::kSend || record.tag == Tag::kReceive) {
    add_message(row, record, call);
    return;
  }
  if (record.tag == Tag::kTransfer) {
    add_transfer(row, record, call);
    return;
  }
  if (call == nullptr) return;
  if (record.tag == Tag::kCollective) {
    const auto collective = fields_of<format::Collective>(record);
    set_operation(*call, collective.group_size, collective.block_size);
  } else if (call->caller == 0 && fields_of<format::CallStack>(record).type == format::kCallerType) {
    call->caller = callers_of(row, record);
  }
}

}  // namespace extrae::fold
