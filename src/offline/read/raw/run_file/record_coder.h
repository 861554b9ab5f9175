// Codes records as their differences from what the earlier records of the block predict. Any words come back
// as they were, also records of unknown kinds and ones that run past their chunk.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "offline/read/raw/run_file/columns.h"
#include "shared/format/attributes.h"
#include "shared/format/record.h"

namespace extrae::raw::run_file {

inline constexpr size_t kColumnsOfAKind = 8;

inline constexpr size_t kShapes = 0;  // tags and operands, whose sequences repeat
inline constexpr size_t kLowTimes = 1;
inline constexpr size_t kHighTimes = 2;
inline constexpr size_t kAdvances = 3;
inline constexpr size_t kCalls = 4;
inline constexpr size_t kTexts = 5;
inline constexpr size_t kValues = 6;                          // by series
inline constexpr size_t kFields = kValues + kColumnsOfAKind;  // by their place in a payload
inline constexpr size_t kRecordColumns = kFields + kColumnsOfAKind;

template <typename Coder>
class RecordCoder {
 public:
  explicit RecordCoder(Coder& coder) : coder_(coder) {}

  void code_chunk(uint64_t base_ticks, std::span<uint64_t> words) {
    base_ticks_ = base_ticks;
    offset_ = 0;
    while (!words.empty()) words = words.subspan(code_record(words));
  }

 private:
  using Tag = format::Tag;

  struct Call {
    uint32_t region = 0;
    uint32_t id = 0;
  };

  struct TrackCall {
    uint64_t track = 0;
    uint32_t id = 0;
  };

  // Returns its number of words.
  size_t code_record(std::span<uint64_t> words) {
    uint64_t& head = words.front();
    const unsigned tag = coder_.byte(kShapes, format::tag_of(head));
    if (tag == static_cast<unsigned>(Tag::kAdvance)) {
      head = format::advance_word(code_difference(coder_, kAdvances, format::advance_of(head), offset_));
      base_ticks_ += format::advance_of(head);
      offset_ = 0;
      return 1;
    }
    const uint64_t offset = code_offset(format::offset_of(head));
    const uint32_t call = format::call_id(base_ticks_ + offset);
    head = format::head_word(tag, offset, code_operand(tag, format::operand_of(head), call));
    const size_t size = std::min(format::record_size(head) / format::kWordSize, words.size());
    if (size == 1) return 1;
    if (tag < format::kFirstPayloadTag) {
      words[1] = code_value(static_cast<Tag>(tag), format::operand_of(head), words[1], call);
    } else {
      code_payload(static_cast<Tag>(tag), words.subspan(1, size - 1));
    }
    return size;
  }

  // Attributes often have the offset 0, which says nothing about the next record's.
  uint64_t code_offset(uint64_t offset) {
    uint64_t step = offset == 0 ? 0 : ((offset - offset_) & format::kMaxOffset) + 1;
    const uint64_t low = coder_.byte(kLowTimes, static_cast<uint8_t>(step));
    step = coder_.number(kHighTimes, step >> 8) << 8 | low;
    if (step == 0) return 0;
    return offset_ = (offset_ + step - 1) & format::kMaxOffset;
  }

  uint32_t code_operand(unsigned tag, uint32_t operand, uint32_t call) {
    if (tag >= format::kFirstShortEventTag) return code_in_series(tag - format::kFirstShortEventTag, operand);
    const auto kind = static_cast<Tag>(tag);
    if (kind == Tag::kLeave || kind == Tag::kLeaveCall)
      return code_difference(coder_, kShapes, operand, calls_[depth_--].region);
    if (kind == Tag::kSmallAttribute) {
      const uint32_t key = coder_.byte(kShapes, format::small_key(operand));
      const uint32_t value = code_in_series(series_of_key(key), format::small_value(operand));
      return format::small_attribute(key, format::small_value(value));
    }
    operand = static_cast<uint32_t>(coder_.number(kShapes, operand));
    if (kind == Tag::kEnter) calls_[++depth_] = {operand, call};
    if (kind == Tag::kTrackEnter) track_call() = {track_, call};
    return operand;
  }

  uint64_t code_value(Tag tag, uint32_t operand, uint64_t value, uint32_t call) {
    switch (tag) {
      case Tag::kEvent:
      case Tag::kRealEvent: return code_in_series(format::type_entry(operand), value);
      case Tag::kIntegerAttribute:
      case Tag::kRealAttribute: return code_in_series(series_of_key(operand), value);
      case Tag::kLeaveCall:
        return code_difference(coder_, kCalls, value, calls_[static_cast<uint8_t>(depth_ + 1)].id);
      case Tag::kTrackLeave:
        return code_difference(coder_, kCalls, value, track_call().track == track_ ? track_call().id : call);
      case Tag::kSelectTrack: return track_ = code_in_series(series_of_tag(tag), value);
      default: return code_in_series(series_of_tag(tag), value);
    }
  }

  void code_payload(Tag tag, std::span<uint64_t> words) {
    auto& last = fields_[static_cast<unsigned>(tag) - format::kFirstPayloadTag];
    if (tag == Tag::kOfCall) last[0] = uint64_t{calls_[depth_].id} << 32 | calls_[depth_].region;
    const size_t numbers = std::min(words.size(), words_of_numbers(tag));
    for (size_t index = 0; index < numbers; ++index) {
      const size_t place = index % kColumnsOfAKind;
      words[index] = last[place] = code_difference(coder_, kFields + place, words[index], last[place]);
    }
    coder_.bytes(kTexts, std::as_writable_bytes(words.subspan(numbers)));
  }

  // How many words at the start of a payload resemble those of the one before. The rest is left to zstd.
  static size_t words_of_numbers(Tag tag) {
    switch (tag) {
      case Tag::kSend:
      case Tag::kReceive:
      case Tag::kSkippedEnds:
      case Tag::kPlaced:
      case Tag::kClockAnchor: return 5;
      case Tag::kOnTrack:
      case Tag::kOfCall: return 3;
      case Tag::kValueLabel:
      case Tag::kThreadName:
      case Tag::kRegion:
      case Tag::kTrack: return 1;
      default: return 0;
    }
  }

  // A series is the values of one event type, one key or one other kind of record. Types have the first 128.
  static size_t series_of_key(uint32_t key) { return 128 + key % 64; }
  static size_t series_of_tag(Tag tag) { return 192 + static_cast<unsigned>(tag) % 64; }

  template <typename Value>
  Value code_in_series(size_t series, Value value) {
    value = code_difference(coder_, kValues + series % kColumnsOfAKind, value, values_[series]);
    values_[series] = value;
    return value;
  }

  TrackCall& track_call() { return track_calls_[track_ % track_calls_.size()]; }

  Coder& coder_;
  uint64_t base_ticks_ = 0;
  uint64_t offset_ = 0;
  uint64_t track_ = 0;
  uint8_t depth_ = 0;  // it wraps, so that the innermost 256 calls are known
  std::array<Call, 256> calls_{};
  std::array<TrackCall, 1021> track_calls_{};
  std::array<uint64_t, 256> values_{};
  std::array<std::array<uint64_t, kColumnsOfAKind>, 64> fields_{};
};

}  // namespace extrae::raw::run_file
