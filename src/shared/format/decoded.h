// A record after decoding, as the reader and the fold of a profile both see it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "shared/format/record.h"

namespace extrae::format {

// Both forms of an event come out as Tag::kEvent, and advances do not come out.
struct Record {
  Tag tag{};  // NOLINT(bugprone-invalid-enum-default-initialization): 0 is no record
  uint32_t operand = 0;
  uint64_t ticks = 0;
  uint64_t value = 0;               // the second word
  std::span<const std::byte> rest;  // the payload, if it has one; valid until the next record is decoded
};

// Fields that a short payload lacks read as zero.
template <typename Fields>
Fields fields_of(const Record& record) {
  Fields fields{};
  if (record.rest.size() >= sizeof fields) [[likely]] {
    std::memcpy(&fields, record.rest.data(), sizeof fields);
  } else {
    std::ranges::copy(record.rest, reinterpret_cast<std::byte*>(&fields));
  }
  return fields;
}

// The record that follows `fields_size` bytes of the payload. Empty unless it is all there, and of a kind
// that can stand alone. Its ticks are the outer record's.
inline std::optional<Record> inner_record(const Record& record, size_t fields_size) {
  if (record.rest.size() < fields_size + kWordSize) return std::nullopt;
  uint64_t head = 0;
  std::memcpy(&head, record.rest.data() + fields_size, kWordSize);
  const std::span<const std::byte> body = record.rest.subspan(fields_size + kWordSize);
  const unsigned tag = tag_of(head);
  if (tag == 0 || tag >= kFirstShortEventTag) return std::nullopt;
  Record inner{static_cast<Tag>(tag), operand_of(head), record.ticks, 0, {}};
  if (tag >= kFirstPayloadTag) {
    if (body.size() < inner.operand) return std::nullopt;
    inner.rest = body.first(inner.operand);
  } else if (tag >= kFirstTwoWordTag) {
    if (body.size() < kWordSize) return std::nullopt;
    std::memcpy(&inner.value, body.data(), kWordSize);
  }
  return inner;
}

// The thread's context after one of its records.
inline ThreadContext context_after(ThreadContext context, const Record& record) {
  if (record.tag == Tag::kSelectRow) context.row = record.operand;
  if (record.tag == Tag::kResume) return {record.value, Mount::kResumed, context.row};
  if (record.tag == Tag::kSuspend && context.mount == Mount::kResumed) context.mount = Mount::kSuspended;
  return context;
}

}  // namespace extrae::format
