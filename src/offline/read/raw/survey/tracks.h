// The records of tracks come from any stream, and in any order. The survey gathers them here, and they come
// out as events in order of time whose regions nest. Memory grows neither with the records nor with the
// fibers, of which a server may have had millions.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "offline/io/spill_array.h"
#include "offline/io/spill_sorter.h"
#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/replay/region_stack.h"
#include "offline/read/raw/rows/timelines.h"

namespace extrae::raw {

inline constexpr uint32_t kAllSources = UINT32_MAX;

inline bool is_fiber(uint64_t track) { return (track & format::kFiberTrackBit) != 0; }

struct TrackKey {
  uint32_t task = 0;
  uint32_t source = kAllSources;  // a fiber's; its number means another fiber after exec
  uint64_t id = 0;
  auto operator<=>(const TrackKey&) const = default;
};

inline TrackKey track_key(const Source& source, uint64_t track) {
  return {source.task, is_fiber(track) ? source.number : kAllSources, track};
}

// Times here are signed, since a caller's may lie before the run. The trace is then shifted and surveyed
// again.
struct TrackTimeline {
  TrackKey track;
  int64_t first = INT64_MAX;  // its life
  int64_t last = INT64_MIN;
  uint32_t overlap = 0;   // from 1 for the further timelines that a track gets when its spans overlap
  bool is_named = false;  // of a fiber
};

struct TrackRecord {
  enum class Kind : uint8_t {
    kReal,
    kMark,
    kInteger,  // an event whose type may turn out to hold real numbers
    kEnter,
    kLeave,
    kSpan,
    kAttribute,  // of the innermost region, or of the span before it
    kCallAttribute,
    kMarkAttribute,
    // Tracks adds these itself. The first two are sorted before the track's other records.
    kHasSpans,
    kName,       // with the value of its label, or 0
    kReference,  // with its number as the subject, and its last use as the value
  };

  TrackKey track{};
  Kind kind = Kind::kInteger;
  uint32_t subject = 0;  // a type, or the id of a region
  int64_t value = 0;     // of an event; the end of a span; the id of a region's call, or 0
  int64_t time = 0;
  uint64_t recorded = 0;  // when the call was made, which orders the records of one time
  uint64_t order = 0;
  format::OfCall call{};  // of a kCallAttribute, with the id of the region

  friend bool operator<(const TrackRecord& left, const TrackRecord& right) {
    if (const auto tracks = left.track <=> right.track; std::is_neq(tracks)) return std::is_lt(tracks);
    return std::tie(left.time, left.recorded, left.order) < std::tie(right.time, right.recorded, right.order);
  }
};

struct TrackEvent {
  int64_t time;
  uint64_t order;
  classic::Event event;
  TimelineId timeline;
  bool is_integer;
  bool needs_shared_row;  // it names its fiber, or ends a value that would last into the next timeline of the
                          // row

  friend bool operator<(const TrackEvent& left, const TrackEvent& right) {
    return std::tie(left.time, left.timeline, left.order) < std::tie(right.time, right.timeline, right.order);
  }
};

class Tracks {
 public:
  static constexpr size_t kMostTimelinesPerTrack = 1024;

  explicit Tracks(size_t sort_memory)
      : sort_memory_(sort_memory),
        records_(std::make_unique<io::SpillSorter<TrackRecord>>(sort_memory)),
        events_(sort_memory),
        timelines_(sort_memory),
        timeline_of_reference_(sort_memory / 4) {}

  void add(TrackRecord record);
  // The last name stands.
  void name_fiber(const TrackKey& fiber, uint32_t label);
  // Timelines are numbered only by finish(), so the end of an arrow keeps this number for timeline_of(). The
  // track gets a timeline whose life includes `time`.
  uint32_t refer_to(const TrackKey& track, int64_t time);
  // After the records of one stream. What is missing of it may have been for the tracks that those are on,
  // and for any fiber if one of them is a fiber.
  void end_stream(uint32_t task, const Gaps& gaps);
  // A region that is never left may have ended in a gap of any stream.
  void add_gaps_of_task(uint32_t task, const Gaps& gaps);
  // Any track of the task may lack records in it.
  void add_lost_stretch(uint32_t task, uint64_t begin, uint64_t end) { lost_[task].add(begin, end); }
  // Call once. Regions that are never left end with their task.
  void finish(Definitions& definitions, std::span<const uint64_t> ends_of_tasks);

  const io::SpillArray<TrackTimeline>& timelines() const { return timelines_; }
  TimelineId timeline_of(uint32_t reference) const { return timeline_of_reference_[reference]; }
  bool has_fibers() const { return has_fibers_; }
  const io::SpillSorter<TrackEvent>& events() const { return events_; }
  const std::set<uint32_t>& types() const { return types_; }
  const RegionRepairs& repairs() const { return repairs_; }
  uint64_t cut_spans() const { return cut_spans_; }
  // The earliest time is at most 0, and the latest at least 0.
  int64_t earliest() const { return earliest_; }
  int64_t latest() const { return latest_; }

 private:
  // Of two spans the outer one is sorted first. Among equal ones the region decides, not the order of the
  // calls.
  struct Span {
    TimelineId timeline;
    uint32_t region;
    int64_t begin;
    int64_t end;
    uint64_t order = 0;
    bool is_measured = true;
    friend bool operator<(const Span& left, const Span& right) {
      return std::tie(left.timeline, left.begin, right.end, left.region, left.order) <
             std::tie(right.timeline, right.begin, left.end, right.region, right.order);
    }
  };
  // It is sorted as its span is, and goes with it to whatever timeline that gets.
  struct Attribute {
    Span span;
    classic::Event event;
    uint64_t order;
    bool is_key;
    bool is_late = false;  // it was given after the beginning, and is written at the end
    friend bool operator<(const Attribute& left, const Attribute& right) {
      return std::tie(left.span, left.order) < std::tie(right.span, right.order);
    }
  };
  struct OpenSpan : Span {
    std::vector<uint32_t> attribute_types;  // those that are no keys
    std::vector<classic::Event> late_attributes;
  };
  struct SpanStack {
    TimelineId timeline;
    std::vector<OpenSpan> open;
  };
  using Spans = io::SpillSorter<Span>;
  using Attributes = io::SpillSorter<Attribute>;

  class Pairing;

  void flush_recent();
  void reach(TimelineId id, int64_t time);
  void emit(TimelineId timeline, int64_t time, classic::Event event, bool is_integer = false,
            bool needs_shared_row = false);
  void close_span(TimelineId timeline, const OpenSpan& span, Definitions& definitions);
  void stack_spans(Spans::Reader& spans, Attributes::Reader& attributes, Definitions& definitions);
  SpanStack& stack_for(Span& span, std::vector<SpanStack>& stacks);

  size_t sort_memory_;
  // These two spare a track that is in steady use a further record for each span and each arrow.
  std::set<TrackKey> recent_with_spans_;
  std::map<TrackKey, TrackRecord> recent_references_;
  uint32_t reference_count_ = 0;
  std::unordered_set<uint64_t> tracks_of_stream_;  // without the fibers
  bool stream_has_fibers_ = false;
  std::map<TrackKey, Gaps> gaps_of_tracks_;
  std::map<uint32_t, Gaps> gaps_of_fibers_;  // by task
  std::map<uint32_t, Gaps> gaps_of_tasks_;
  std::map<uint32_t, Gaps> lost_;
  std::unique_ptr<io::SpillSorter<TrackRecord>> records_;
  io::SpillSorter<TrackEvent> events_;
  io::SpillArray<TrackTimeline> timelines_;
  io::SpillArray<TimelineId> timeline_of_reference_;
  bool has_fibers_ = false;
  std::set<uint32_t> types_;
  RegionRepairs repairs_;
  uint64_t cut_spans_ = 0;
  int64_t earliest_ = 0;
  int64_t latest_ = 0;
};

}  // namespace extrae::raw
