// Decodes a slot in place, while its thread may be adding to it. It trusts the records, as only the process
// that made them can.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "shared/format/chunk_builder.h"
#include "shared/format/decoded.h"
#include "shared/format/totals.h"

namespace extrae::fold {

class Decoder {
 public:
  // Makes the records that are published by now available. In the same chunk it goes on where it stopped.
  void follow(format::ChunkHeader& slot) {
    if (words_ == nullptr || slot.sequence != mark_.sequence) {
      mark_ = {.stream = slot.stream, .sequence = slot.sequence, .records = 0};
      position_ = 0;
      base_ticks_ = slot.base_ticks;
      latest_ticks_ = std::max(latest_ticks_, base_ticks_);
      types_ = {};
    }
    const std::span<const std::byte> records = format::published_records(slot);
    words_ = reinterpret_cast<const uint64_t*>(records.data());
    end_ = records.size() / format::kWordSize;
  }

  // As in a trace, a stream's time never runs backwards.
  [[gnu::always_inline]] bool next(format::Record& record) {
    for (; position_ < end_; ++position_) {
      const uint64_t head = words_[position_];
      if (format::tag_of(head) == static_cast<unsigned>(format::Tag::kAdvance)) [[unlikely]] {
        base_ticks_ += format::advance_of(head);
        continue;
      }
      record.ticks = latest_ticks_ = std::max(latest_ticks_, base_ticks_ + format::offset_of(head));
      decode(head, record);
      ++mark_.records;
      return true;
    }
    return false;
  }

  bool has_more() const { return position_ < end_; }
  // How far it has come.
  const format::Folded& mark() const { return mark_; }

 private:
  [[gnu::always_inline]] void decode(uint64_t head, format::Record& record) {
    const unsigned tag = format::tag_of(head);
    const uint32_t operand = format::operand_of(head);
    ++position_;
    if (tag >= format::kFirstShortEventTag) {
      record.tag = format::Tag::kEvent;
      record.operand = types_[tag - format::kFirstShortEventTag];
      record.value = operand;
      return;
    }
    record.tag = static_cast<format::Tag>(tag);
    record.operand = operand;
    if (tag >= format::kFirstPayloadTag) {
      record.rest = {reinterpret_cast<const std::byte*>(words_ + position_), operand};
      position_ += format::padded(operand) / format::kWordSize;
    } else if (tag >= format::kFirstTwoWordTag) {
      record.value = words_[position_++];
      if (record.tag == format::Tag::kEvent) types_[format::type_entry(operand)] = operand;
    }
  }

  const uint64_t* words_ = nullptr;
  size_t position_ = 0;
  size_t end_ = 0;
  uint64_t base_ticks_ = 0;
  uint64_t latest_ticks_ = 0;
  format::Folded mark_{};
  format::TypeTable types_{};
};

}  // namespace extrae::fold
