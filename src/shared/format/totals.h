// The records of a profile. docs/raw-format.md says what each kind of total holds.
#pragma once

#include <algorithm>
#include <cstdint>

#include "shared/format/chunk.h"

namespace extrae::format {

// Set in the stream of a chunk that holds totals. The rest numbers the table.
inline constexpr uint32_t kTotalsBit = uint32_t{1} << 31;

// The bounds of a table's capacity.
inline constexpr uint32_t kFewestTotals = 256;
inline constexpr uint32_t kMostTotals = uint32_t{1} << 20;

// The first record of each such chunk.
struct TotalsPart {
  uint64_t generation;  // of the copy, from 1
  uint32_t stream;      // whose table it is; the definition stream stands for the process
  uint32_t part;
  uint32_t is_last;
  uint32_t first_total;  // how many the parts before have
  uint32_t capacity;
  uint32_t reserved;
};

enum class TotalKind : uint32_t {
  kRow = 1,
  kIntegers = 2,
  kReals = 3,
  kValue = 4,
  kPath = 5,
  kBeyond = 6,
  kMark = 7,
  kText = 8,
  kAddress = 9,
  kState = 10,
  kMpiLife = 11,
  kSite = 12,
  kSiteTraffic = 13,
  kOperation = 14,
  kSent = 15,
  kReceived = 16,
  kPut = 17,
  kFetched = 18,
  kFault = 19,
  kUnmeasured = 20,
  kFrame = 21,
  kCpuClock = 24,
  kCpuTime = 25,
  kOverlap = 26,
};

// The type of a kRow, whose value is the chosen row or the track.
enum class RowKind : uint32_t { kThread, kChosen, kTrack, kVirtualThreads, kEndedThreads, kSpans };
// The type of a kFault.
enum class Fault : uint32_t {
  kStrayLeave,
  kClosedByOuter,
  kOpenAtEnd,
  kStrayEnd,
  kNoRoom,
  kNotFinite,
  kUnknown,
  kOutOfOrder
};
// The type of a kMpiLife.
enum class MpiMoment : uint32_t { kInitialized, kFinalizing };

// How a type's events were taken. The side ones are left out of paths.
enum class Use : uint8_t { kCounter, kUndescribed, kSideSlices, kSideNested, kSlices, kNested };
// In the `second` of kIntegers, above the number of values of an undescribed type.
constexpr uint64_t bit_of(Use use) { return uint64_t{1} << (32 + static_cast<unsigned>(use)); }

// Details.
inline constexpr uint32_t kInNanoseconds = 1;  // a row whose times are the caller's
inline constexpr uint32_t kWithLine = 1;       // a user function that stands for its line too
inline constexpr uint32_t kOfNewThread = 2;    // a thread's routine on its creator
inline constexpr uint32_t kOutsidePaths = 3;   // a value that was not taken for a region
inline constexpr uint32_t kOtherDetail =
    UINT32_MAX;  // the total that takes all of its kind that found no room

struct TotalKey {
  TotalKind kind{};     // NOLINT(bugprone-invalid-enum-default-initialization): 0 is no total
  uint32_t parent = 0;  // an earlier total, counted from 1; 0 for none
  uint32_t type = 0;
  uint32_t detail = 0;
  uint64_t value = 0;
  bool operator==(const TotalKey&) const = default;
};

struct Total {
  TotalKey key;
  uint64_t count;
  uint64_t sum;
  uint64_t min;
  uint64_t max;
  uint64_t first;
  uint64_t second;
};

// Where values open and close: a thread, a chosen row, a track or a virtual thread.
enum class TimelineKind : uint32_t { kThread, kChosenRow, kTrack, kPlacedTrack, kVirtualThread, kSpan };

struct OpenTimeline {
  uint64_t id;
  uint64_t since;  // until when its time has been given to a path
  TimelineKind kind;
  uint32_t row;
  uint64_t left_out;  // nested values above the open ones, that found no room
};

// Of the timeline before it, from the outermost.
struct OpenValue {
  uint64_t begin;
  uint64_t value;
  uint32_t type;
  uint32_t detail;
  uint32_t region;  // 0 unless it was entered as one
  uint32_t call;    // the call_id() of the region's call
};

struct OpenState {
  uint32_t state;
  uint32_t region;  // 0 if it was pushed
};

// A call of MPI, I/O or the heap.
struct OpenCall {
  uint64_t begin;
  uint64_t caller;
  uint64_t size;
  uint64_t sent;
  uint64_t messages;
  uint64_t bytes;  // of those messages
  uint64_t block_size;
  uint32_t group_size;  // 0 until the call is known to be an operation
  uint32_t type;
  uint64_t value;
};

// Where the thread was after the last record that was folded.
struct Standing {
  uint64_t now;
  uint64_t state_since;
  uint64_t paused_before;  // the process's paused ticks at `state_since`
  ThreadContext context;
  uint32_t states_left_out;
  uint32_t is_present;
};

// As `records`: the stream has ended, and the process's table has all of it up to this chunk.
inline constexpr uint32_t kAbsorbed = UINT32_MAX;

struct Folded {
  uint32_t stream;
  uint32_t sequence;
  uint32_t records;  // of that chunk, without advances
};

struct PauseClock {
  uint64_t paused;  // ticks, in the pauses that have ended
  uint64_t since;   // 0 unless a pause is going on
};

constexpr uint64_t paused_by(const PauseClock& clock, uint64_t ticks) {
  return clock.paused + (clock.since != 0 && ticks > clock.since ? ticks - clock.since : 0);
}

constexpr PauseClock after_switch(const PauseClock& clock, uint64_t ticks, bool is_paused) {
  return {paused_by(clock, ticks), is_paused ? std::max<uint64_t>(ticks, 1) : 0};
}

}  // namespace extrae::format
