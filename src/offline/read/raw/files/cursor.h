// Decodes one stream's records in order, through a buffer of any size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "offline/read/raw/files/file_index.h"
#include "shared/format/decoded.h"

namespace extrae::raw {

// Not in any file: the cursor yields it before each chunk's records, and chunk() then describes that chunk.
inline constexpr auto kChunkStart = static_cast<format::Tag>(0);

using format::fields_of;
using format::inner_record;
using format::Record;

// One of the texts that follow `fields_size` bytes of the payload; empty if it is absent.
std::string_view text_of(const Record& record, size_t fields_size, size_t index = 0);

class Cursor {
 public:
  Cursor(ChunkStore& store, const StreamIndex& stream, size_t buffer_size = format::kLargeSlotSize)
      : store_(store), chunks_left_(stream.chunks), buffer_size_(buffer_size) {}

  // False at the end of the stream.
  [[gnu::always_inline]] bool next() {
    if (end_ - position_ >= format::kWordSize) [[likely]] {
      const uint64_t head = word_at(position_);
      const unsigned tag = format::tag_of(head);
      if (tag >= format::kFirstShortEventTag) [[likely]] {
        position_ += format::kWordSize;
        record_.tag = format::Tag::kEvent;
        record_.operand = types_[tag - format::kFirstShortEventTag];
        record_.ticks = base_ticks_ + format::offset_of(head);
        record_.value = format::operand_of(head);
        return true;
      }
      if (is_of_a_region(tag)) {
        const auto kind = static_cast<format::Tag>(tag);
        position_ += format::kWordSize;
        record_ = {kind, format::operand_of(head), base_ticks_ + format::offset_of(head), 0, {}};
        return true;
      }
    }
    return next_of_any_kind();
  }

  struct Skipped {
    uint64_t count = 0;
    uint64_t latest_ticks = 0;
  };

  // Passes over short events and ends of regions while accepts(tag, operand), for less than
  // next() costs. It may stop sooner, and leaves record() as it is.
  template <typename Accepts>
  Skipped skip_while(Accepts accepts) {
    const std::byte* const first = buffer_.data() + position_;
    const size_t words = (end_ - position_) / format::kWordSize;
    const uint64_t base_ticks = base_ticks_;
    Skipped skipped;
    for (; skipped.count < words; ++skipped.count) {
      const uint64_t head = word_at(first + skipped.count * format::kWordSize);
      const unsigned tag = format::tag_of(head);
      if (tag >= format::kFirstShortEventTag) {
        if (!accepts(format::Tag::kEvent, types_[tag - format::kFirstShortEventTag])) break;
      } else if (!is_of_a_region(tag) || !accepts(static_cast<format::Tag>(tag), format::operand_of(head))) {
        break;
      }
      skipped.latest_ticks = std::max(skipped.latest_ticks, base_ticks + format::offset_of(head));
    }
    position_ += skipped.count * format::kWordSize;
    return skipped;
  }

  // The tag after the current record, unless that would take a read or moves the time base.
  std::optional<format::Tag> next_tag() const {
    if (end_ - position_ < format::kWordSize) return std::nullopt;
    const unsigned tag = format::tag_of(word_at(position_));
    if (tag == static_cast<unsigned>(format::Tag::kAdvance)) return std::nullopt;
    return tag < format::kFirstShortEventTag ? static_cast<format::Tag>(tag) : format::Tag::kEvent;
  }

  const Record& record() const { return record_; }
  const format::ChunkHeader& chunk() const { return header_; }

 private:
  bool next_of_any_kind();
  bool start_chunk();
  void fill(size_t size);

  static bool is_of_a_region(unsigned tag) {
    return tag == static_cast<unsigned>(format::Tag::kEnter) ||
           tag == static_cast<unsigned>(format::Tag::kLeave);
  }
  static uint64_t word_at(const std::byte* place) {
    uint64_t word = 0;
    std::memcpy(&word, place, sizeof word);
    return word;
  }
  uint64_t word_at(size_t position) const { return word_at(buffer_.data() + position); }

  ChunkStore& store_;
  std::span<const ChunkRef> chunks_left_;
  size_t buffer_size_;
  ChunkRef chunk_{};
  size_t unread_ = 0;  // of the chunk, beyond the buffer
  std::vector<std::byte> buffer_;
  size_t position_ = 0;
  size_t end_ = 0;
  uint64_t base_ticks_ = 0;
  Record record_;
  format::ChunkHeader header_{};
  format::TypeTable types_{};
};

}  // namespace extrae::raw
