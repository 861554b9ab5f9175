// How records are framed. Each is a whole number of 64-bit words and starts with a head word:
//
//   bits 0-7 tag | bits 8-31 ticks since the time base | bits 32-63 operand
//
// The tag's range gives the length, so a reader can skip kinds that it does not know.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shared/format/chunk.h"

namespace extrae::format {

enum class Tag : uint8_t {
  // One word.
  kAdvance = 1,
  kThreadEnd = 2,
  kSelectRow = 3,
  kSuspend = 4,
  kOverheadBegin = 5,
  kOverheadEnd = 6,
  kTracing = 7,
  kPushState = 8,
  kPopState = 9,
  kEnter = 10,
  kLeave = 11,
  kPause = 12,
  kRestart = 13,
  kBarrierExit = 14,
  kStackedType = 15,
  kSizeLimit = 16,
  kSmallAttribute = 17,
  kTrackEnter = 18,
  // Two words.
  kEvent = 32,
  kRealEvent = 33,
  kResume = 34,
  kSpan = 36,
  kLeaveCall = 37,
  kCpuClock = 38,
  kCounterStep = 40,
  kIntegerAttribute = 41,
  kRealAttribute = 42,
  kSelectTrack = 43,
  kTrackLeave = 44,
  // The operand is the payload's length in bytes.
  kSend = 64,
  kReceive = 65,
  kText = 66,
  kCollective = 67,
  kTransfer = 68,
  kCallStack = 69,
  kPlaced = 70,
  kOnTrack = 71,
  kTotals = 72,
  kTotal = 73,
  kMarkText = 74,
  kOpenTimeline = 75,
  kOpenValue = 76,
  kOpenState = 77,
  kOpenCall = 78,
  kStanding = 79,
  kPauseClock = 80,
  kFolded = 81,
  kBuckets = 82,
  kSkippedEnds = 90,
  kTextAttribute = 91,
  kOfCall = 92,
  kOfMark = 93,
  kSkippedCollectives = 94,
  kClockAnchor = 96,
  kTypeLabel = 97,
  kValueLabel = 98,
  kLocationTypes = 99,
  kFunctionAddress = 100,
  kThreadName = 101,
  kRowName = 102,
  kRegion = 103,
  kTrack = 104,
  kCommunicator = 105,
  kModule = 106,
  kMetric = 107,
  kProperty = 108,
  kClockOffset = 109,
  kNamedType = 110,
  kThreadCpuClock = 111,
  kKey = 112,
};

inline constexpr unsigned kFirstTwoWordTag = 32;
inline constexpr unsigned kFirstPayloadTag = 64;
// From here up the record is a one-word event: the rest of the tag is an entry of the type table.
inline constexpr unsigned kFirstShortEventTag = 128;

inline constexpr size_t kWordSize = sizeof(uint64_t);
inline constexpr unsigned kOffsetBits = 24;
inline constexpr uint64_t kMaxOffset = (uint64_t{1} << kOffsetBits) - 1;

// Any record fits an empty small slot, after the advance that it may need.
inline constexpr size_t kMaxRecordSize = kSmallSlotSize - sizeof(ChunkHeader) - kWordSize;
inline constexpr size_t kMaxTextSize = 8000;

// The types of recent two-word events, by hash. It is all 0 at the start of a chunk.
using TypeTable = std::array<uint32_t, 128>;

constexpr unsigned type_entry(uint32_t type) { return (type * 0x9E3779B1U) >> 25; }

constexpr uint64_t head_word(unsigned tag, uint64_t offset, uint64_t operand) {
  return tag | offset << 8 | operand << 32;
}
constexpr uint64_t head_word(Tag tag, uint64_t offset, uint64_t operand) {
  return head_word(static_cast<unsigned>(tag), offset, operand);
}
// Moves the time base. All 56 bits above the tag are a signed number of ticks.
constexpr uint64_t advance_word(uint64_t ticks) { return static_cast<uint64_t>(Tag::kAdvance) | ticks << 8; }

constexpr unsigned tag_of(uint64_t head) { return head & 0xFF; }
constexpr uint64_t offset_of(uint64_t head) { return (head >> 8) & kMaxOffset; }
constexpr uint32_t operand_of(uint64_t head) { return static_cast<uint32_t>(head >> 32); }
constexpr uint64_t advance_of(uint64_t head) {
  return static_cast<uint64_t>(static_cast<int64_t>(head) >> 8);
}

constexpr size_t padded(size_t bytes) { return (bytes + kWordSize - 1) / kWordSize * kWordSize; }

constexpr size_t record_size(uint64_t head) {
  const unsigned tag = tag_of(head);
  if (tag >= kFirstShortEventTag || tag < kFirstTwoWordTag) return kWordSize;
  return kWordSize + (tag < kFirstPayloadTag ? kWordSize : padded(operand_of(head)));
}

// True for what the program recorded, as opposed to the tracer's notes on time and place.
constexpr bool is_content(unsigned tag) {
  return tag >= static_cast<unsigned>(Tag::kPushState) && tag != static_cast<unsigned>(Tag::kResume) &&
         tag != static_cast<unsigned>(Tag::kClockAnchor) && tag != static_cast<unsigned>(Tag::kCounterStep) &&
         tag != static_cast<unsigned>(Tag::kSkippedEnds) && tag != static_cast<unsigned>(Tag::kCpuClock) &&
         tag != static_cast<unsigned>(Tag::kSelectTrack) &&
         tag != static_cast<unsigned>(Tag::kSkippedCollectives);
}

// What a kLeaveCall knows its enter by. It is never 0.
constexpr uint32_t call_id(uint64_t entry_ticks) { return static_cast<uint32_t>(entry_ticks) | 1U << 31; }

// The operand of kOverheadBegin and kOverheadEnd.
enum class Overhead : uint32_t { kFlush = 1, kStart = 2 };

}  // namespace extrae::format
