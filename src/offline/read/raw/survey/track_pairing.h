// Takes the sorted records of one track, gives it a timeline, and pairs the ends of its regions. If it has
// placed spans, its other regions become such spans too, to be nested with them.
#pragma once

#include <optional>
#include <vector>

#include "offline/read/raw/definitions/open_values.h"
#include "offline/read/raw/survey/tracks.h"

namespace extrae::raw {

class Tracks::Pairing {
 public:
  using Records = io::SpillSorter<TrackRecord>::Reader;

  Pairing(Tracks& tracks, const TrackKey& track, Definitions& definitions, Spans& spans,
          Attributes& attributes)
      : tracks_(tracks), track_(track), definitions_(definitions), spans_(spans), attributes_(attributes) {}

  void take_all(Records& records, int64_t task_end);

 private:
  // A region that will become a placed span once its end is known.
  struct Unplaced {
    uint64_t order;
    std::vector<classic::Event> attributes{};
    std::vector<classic::Event> late_attributes{};
  };

  bool has_more(const Records& records) const {
    return records.peek() != nullptr && records.peek()->track == track_;
  }
  void take_preamble(Records& records);
  void take(const TrackRecord& record);
  void take_event(const TrackRecord& record);
  void take_attribute(const TrackRecord& record, bool follows_placed);
  void enter(const TrackRecord& record);
  void leave(const TrackRecord& record);
  void close(const OpenRegion& open, bool is_measured);
  void cut_value(uint32_t type);
  void cut_at_gap(std::optional<int64_t> time, int64_t latest_time);
  void finish(int64_t task_end);
  void emit(classic::Event event) { tracks_.emit(id_, now_, event); }
  void add_to_placed(const Span& span, classic::Event event, bool is_key = true);
  std::optional<classic::Event> fiber_event() const;
  void name_fiber();

  Tracks& tracks_;
  TrackKey track_;
  Definitions& definitions_;
  Spans& spans_;
  Attributes& attributes_;

  TimelineId id_ = kNoTimeline;
  bool has_spans_ = false;
  int64_t name_ = 0;
  std::vector<classic::Event> early_attributes_;  // of a program's span, from a thread whose clock was behind
  RegionStack stack_;
  std::vector<Unplaced> unplaced_;  // as the stack, if it has spans
  OpenValues values_;
  TrackRecord last_;
  int64_t now_ = 0;
  std::optional<Span> latest_;
  // The order of the record that would directly follow the latest placed span and its attributes.
  std::optional<uint64_t> next_of_placed_;
};

}  // namespace extrae::raw
