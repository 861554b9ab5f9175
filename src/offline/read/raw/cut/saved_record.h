// A record that is taken out of its stream, with what the records before it said about its place.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "offline/read/raw/files/cursor.h"
#include "shared/format/attributes.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

struct Place {
  uint32_t stream = 0;
  format::ThreadContext context{};
  uint64_t selected_track = 0;
  uint64_t ticks = 0;  // the latest so far, which is the time that a merge gives the record

  void begin_chunk(const format::ChunkHeader& chunk) {
    context = chunk.context;
    selected_track = 0;
    ticks = std::max(ticks, chunk.base_ticks);
  }
  void pass(const Record& record) {
    context = format::context_after(context, record);
    if (record.tag == format::Tag::kSelectTrack) selected_track = record.value;
    ticks = std::max(ticks, record.ticks);
  }
  bool is_resumed() const { return context.mount == format::Mount::kResumed; }
};

struct SavedRecord {
  SavedRecord(const Place& where, const Record& record, uint64_t number = 0)
      : place(where),
        head{record.tag, record.operand, record.ticks, record.value, {}},
        payload(record.rest.begin(), record.rest.end()),
        order(number) {}

  Record record() const { return {head.tag, head.operand, head.ticks, head.value, payload}; }

  Place place;
  Record head;
  std::vector<std::byte> payload;
  uint64_t order;
};

// What several threads may record for.
struct SharedTimeline {
  enum class Kind : uint8_t { kChosenRow, kVirtualThread, kTrack };

  Kind kind;
  uint64_t id;
  auto operator<=>(const SharedTimeline&) const = default;

  bool is_span() const { return kind == Kind::kTrack && format::is_span(id); }
};

struct TrackItem {
  uint64_t track;
  Record record;  // as it would be on a thread
};

constexpr bool is_for_track(format::Tag tag) {
  using format::Tag;
  return tag == Tag::kTrackEnter || tag == Tag::kTrackLeave || tag == Tag::kOnTrack || tag == Tag::kPlaced;
}

// Empty if the record is not for a track, or is malformed.
inline std::optional<TrackItem> track_item(const Place& place, Record record) {
  using format::Tag;
  if (!is_for_track(record.tag)) return std::nullopt;
  if (record.tag == Tag::kTrackEnter || record.tag == Tag::kTrackLeave) {
    record.tag = record.tag == Tag::kTrackEnter ? Tag::kEnter : Tag::kLeaveCall;
    return TrackItem{place.selected_track, record};
  }
  const std::optional<Record> inner =
      inner_record(record, record.tag == Tag::kPlaced ? sizeof(format::Placed) : sizeof(format::OnTrack));
  if (!inner) return std::nullopt;
  return TrackItem{fields_of<format::OnTrack>(record).track, *inner};
}

// The latest tick before `limit` at which an enter has that call's id.
constexpr uint64_t ticks_of_call(uint32_t call, uint64_t limit) {
  const uint64_t distance = (limit - 1 - call) & 0x7FFFFFFF;
  return call != 0 && distance < limit ? limit - 1 - distance : limit - 1;
}

constexpr bool is_leave(format::Tag tag) {
  return tag == format::Tag::kLeave || tag == format::Tag::kLeaveCall;
}
// 0 if the leave does not name its enter.
inline uint32_t call_of(const Record& leave) {
  return leave.tag == format::Tag::kLeaveCall ? static_cast<uint32_t>(leave.value) : 0;
}

}  // namespace extrae::raw
