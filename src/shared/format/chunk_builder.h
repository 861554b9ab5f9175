// Encodes records into a slot. One thread builds; anyone may read the published part at any moment, the
// kernel after a kill included, because a record is complete before the length that covers it is stored.
//
// The try_ methods take a bare reading of the clock, so that the hot paths need not correct it. The others
// take ticks, which are a reading plus the correction for the CPU counter's steps.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <string_view>

#include "shared/format/chunk.h"
#include "shared/format/record.h"

namespace extrae::format {

template <typename T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

// Pairs with the release store in ChunkBuilder::publish.
inline std::span<const std::byte> published_records(ChunkHeader& slot) {
  return {reinterpret_cast<const std::byte*>(&slot + 1),
          std::atomic_ref(slot.length).load(std::memory_order_acquire)};
}

class ChunkBuilder {
 public:
  // Empties `slot` before relabelling it, so that old records never appear under the new header.
  void start(ChunkHeader* slot, ChunkHeader header) {
    slot_ = slot;
    publish(0);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    header.magic = kChunkMagic;
    header.length = 0;
    *slot = header;
    last_event_start_ = size_t{header.slot_kib} * 1024 - sizeof(ChunkHeader) - 2 * kWordSize;
    base_reading_ = header.base_ticks - correction_;
    types_ = {};
    selected_track_ = 0;
    set_deadline(deadline_);
  }

  // The hot paths accept only such readings, since any other may follow a step of the counter.
  bool is_near_base(uint64_t reading) const { return reading - base_reading_ <= kMaxOffset; }
  uint64_t correction() const { return correction_; }
  void set_correction(uint64_t correction) {
    base_reading_ += correction_ - correction;
    correction_ = correction;
  }

  // After this tick the hot paths refuse, at no cost to them: they must check the time's offset anyway.
  uint64_t deadline() const { return deadline_; }
  void set_deadline(uint64_t ticks) {
    deadline_ = ticks;
    refuse_after(ticks);
  }
  // Makes them refuse sooner, until the next call of either, and leaves the deadline as it is.
  void refuse_after(uint64_t ticks) {
    ticks = std::min(ticks, deadline_);
    most_offset_ = std::min(ticks - std::min(ticks, base_reading_ + correction_), kMaxOffset);
  }

  // The hot paths. False, with nothing written, if the slot is full, the time base must move or the deadline
  // has passed.
  // This one asks for the time last, when the fewest values have to be kept in registers.
  template <typename Clock>
  [[gnu::always_inline]] bool try_event_now(Clock now, uint32_t type, uint64_t value) {
    const unsigned entry = type_entry(type);
    if (types_[entry] != type || value > UINT32_MAX) [[unlikely]] {
      return try_event(now(), type, value);
    }
    const uint64_t head = head_word(kFirstShortEventTag + entry, 0, value);
    return try_head(now(), head);
  }

  [[gnu::always_inline]] bool try_event(uint64_t reading, uint32_t type, uint64_t value) {
    return try_events(reading, 1, &type, &value);
  }

  template <typename Value>
  [[gnu::always_inline]] bool try_events(uint64_t reading, size_t count, const uint32_t* types,
                                         const Value* values) {
    const uint64_t offset = reading - base_reading_;
    size_t length = slot_->length;
    if (offset > most_offset_ || length + (count - 1) * 2 * kWordSize > last_event_start_) [[unlikely]] {
      return false;
    }
    for (size_t index = 0; index < count; ++index) {
      length = store_event(length, offset, types[index], values[index]);
    }
    publish(length);
    return true;
  }

  // For whole records, whose time offsets are still 0.
  [[gnu::always_inline]] bool try_records(uint64_t reading, std::span<const uint64_t> words) {
    const uint64_t offset = reading - base_reading_;
    size_t length = slot_->length;
    if (offset > most_offset_ || length + words.size_bytes() > last_event_start_) [[unlikely]] {
      return false;
    }
    for (size_t index = 0; index < words.size();) {
      const uint64_t head = words[index++];
      if (tag_of(head) == static_cast<unsigned>(Tag::kEvent)) {
        length = store_event(length, offset, operand_of(head), words[index++]);
        continue;
      }
      const size_t end = length + record_size(head);
      store(length, head | head_word(0U, offset, 0));
      while ((length += kWordSize) < end) store(length, words[index++]);
    }
    publish(length);
    return true;
  }

  // For whole records other than events. `encode` makes an array of their words from the time offset.
  template <typename Encode>
  [[gnu::always_inline]] bool try_words(uint64_t reading, Encode encode) {
    const uint64_t offset = reading - base_reading_;
    const auto words = encode(offset);
    const size_t length = slot_->length;
    if (offset > most_offset_ || length + sizeof words > last_event_start_) [[unlikely]] {
      return false;
    }
#pragma GCC unroll 8
    for (size_t index = 0; index < words.size(); ++index) store(length + index * kWordSize, words[index]);
    publish(length + sizeof words);
    return true;
  }

  // For a record of one word, whose time offset is still 0.
  [[gnu::always_inline]] bool try_head(uint64_t reading, uint64_t head) {
    const uint64_t offset = reading - base_reading_;
    const size_t length = slot_->length;
    if (offset > most_offset_ || length > last_event_start_) [[unlikely]] {
      return false;
    }
    store(length, head | head_word(0U, offset, 0));
    publish(length + kWordSize);
    return true;
  }

  // For records of any size. write(at, end, offset) has room for two words at least, and returns the end of
  // what it wrote, or null if that does not fit.
  template <typename Write>
  [[gnu::always_inline]] bool try_write(uint64_t reading, Write write) {
    const uint64_t offset = reading - base_reading_;
    const size_t length = slot_->length;
    if (offset > most_offset_ || length > last_event_start_) [[unlikely]] {
      return false;
    }
    std::byte* const first = records();
    const std::byte* after = write(first + length, first + last_event_start_ + 2 * kWordSize, offset);
    if (after == nullptr) [[unlikely]] {
      return false;
    }
    publish(after - first);
    return true;
  }

  // The reading for records whose time means nothing.
  uint64_t base_reading() const { return base_reading_; }

  // A record of one word at the time of now(), and after it records whose time means nothing.
  // write(at, end) is otherwise as above.
  template <typename Clock, typename Write>
  [[gnu::always_inline]] bool try_head_before(Clock now, uint64_t head, Write write) {
    ChunkHeader* const slot = slot_;
    const size_t length = slot->length;
    if (length + kWordSize > last_event_start_) [[unlikely]] {
      return false;
    }
    auto* const first = reinterpret_cast<std::byte*>(slot + 1);
    const std::byte* after = write(first + length + kWordSize, first + last_event_start_ + 2 * kWordSize);
    if (after == nullptr) [[unlikely]] {
      return false;
    }
    const uint64_t offset = now() - base_reading_;
    if (offset > most_offset_) [[unlikely]] {
      return false;
    }
    *reinterpret_cast<Word*>(first + length) = {head | head_word(0U, offset, 0)};
    std::atomic_ref(slot->length).store(static_cast<uint32_t>(after - first), std::memory_order_release);
    return true;
  }

  // 0 until one is selected in this chunk.
  uint64_t selected_track() const { return selected_track_; }
  [[gnu::always_inline]] bool try_select_track(uint64_t track) {
    const auto encode = [track](uint64_t offset) {
      return std::array{head_word(Tag::kSelectTrack, offset, 0), track};
    };
    if (!try_words(base_reading_, encode)) return false;
    selected_track_ = track;
    return true;
  }

  // This and add() are false only when the slot is full.
  bool add_event(uint64_t ticks, uint32_t type, uint64_t value) {
    const uint64_t reading = ticks - correction_;
    if (!make_room(reading, 2 * kWordSize)) return false;
    publish(store_event(slot_->length, reading - base_reading_, type, value));
    return true;
  }

  // `rest` is the second word, or with `text` the payload, whose length replaces `operand`.
  bool add(uint64_t ticks, Tag tag, uint32_t operand, std::span<const std::byte> rest = {},
           std::string_view text = {}) {
    const size_t rest_size = rest.size() + text.size();
    const size_t size = kWordSize + padded(rest_size);
    const uint64_t reading = ticks - correction_;
    if (!make_room(reading, size)) return false;
    const size_t length = slot_->length;
    if (!rest.empty()) {
      store(length + size - kWordSize, 0);
      std::byte* payload = records() + length + kWordSize;
      std::memcpy(payload, rest.data(), rest.size());
      if (!text.empty()) std::memcpy(payload + rest.size(), text.data(), text.size());
    }
    const bool has_payload = static_cast<unsigned>(tag) >= kFirstPayloadTag;
    store(length, head_word(tag, reading - base_reading_, has_payload ? rest_size : operand));
    publish(length + size);
    return true;
  }

  // A call that never finished may have changed the type table or the time base without publishing the record
  // that does so, or the reverse. This takes both from the published records again.
  void follow_published_records() {
    base_reading_ = slot_->base_ticks - correction_;
    types_ = {};
    selected_track_ = 0;
    for (size_t position = 0; position < slot_->length;) {
      const uint64_t head = reinterpret_cast<const Word*>(records() + position)->bits;
      const auto tag = static_cast<Tag>(tag_of(head));
      if (tag == Tag::kAdvance) base_reading_ += advance_of(head);
      if (tag == Tag::kEvent) types_[type_entry(operand_of(head))] = operand_of(head);
      position += record_size(head);
    }
    set_deadline(deadline_);
  }

  ChunkHeader* slot() const { return slot_; }

 private:
  // Returns the length after it.
  [[gnu::always_inline]] size_t store_event(size_t length, uint64_t offset, uint32_t type, uint64_t value) {
    const unsigned entry = type_entry(type);
    if (types_[entry] == type && value <= UINT32_MAX) [[likely]] {
      store(length, head_word(kFirstShortEventTag + entry, offset, value));
      return length + kWordSize;
    }
    types_[entry] = type;
    store(length, head_word(Tag::kEvent, offset, type));
    store(length + kWordSize, value);
    return length + 2 * kWordSize;
  }

  bool make_room(uint64_t reading, size_t size) {
    const size_t length = slot_->length;
    if (length + size > last_event_start_ + kWordSize) return false;
    if (reading - base_reading_ > kMaxOffset) {
      store(length, advance_word(reading - base_reading_));
      publish(length + kWordSize);
      base_reading_ = reading;
      set_deadline(deadline_);
    }
    return true;
  }

  std::byte* records() const { return reinterpret_cast<std::byte*>(slot_ + 1); }
  void store(size_t position, uint64_t word) const {
    *reinterpret_cast<Word*>(records() + position) = {word};
  }
  void publish(size_t length) const {
    std::atomic_ref(slot_->length).store(static_cast<uint32_t>(length), std::memory_order_release);
  }

  // A type of its own tells the compiler that a record cannot overwrite this object.
  struct Word {
    uint64_t bits;
  };

  ChunkHeader* slot_ = nullptr;
  uint64_t base_reading_ = 0;
  uint64_t most_offset_ = kMaxOffset;
  size_t last_event_start_ = 0;  // where two words still fit
  TypeTable types_{};
  uint64_t correction_ = 0;
  uint64_t deadline_ = UINT64_MAX;
  uint64_t selected_track_ = 0;
};

// Calls visit(tag, operand, rest), where `rest` is the second word or the payload. They must be well formed.
template <typename Visitor>
void for_each_record(std::span<const std::byte> records, Visitor visit) {
  while (!records.empty()) {
    uint64_t head = 0;
    std::memcpy(&head, records.data(), sizeof head);
    const bool has_payload = tag_of(head) >= kFirstPayloadTag && tag_of(head) < kFirstShortEventTag;
    visit(static_cast<Tag>(tag_of(head)), operand_of(head),
          records.subspan(kWordSize, has_payload ? operand_of(head) : record_size(head) - kWordSize));
    records = records.subspan(record_size(head));
  }
}

// How many of `records` are the program's own. They must be well formed.
inline uint64_t count_content(std::span<const std::byte> records) {
  uint64_t count = 0;
  for_each_record(records,
                  [&count](Tag tag, auto...) { count += is_content(static_cast<unsigned>(tag)) ? 1 : 0; });
  return count;
}

}  // namespace extrae::format
