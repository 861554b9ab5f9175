// The trace's nodes, tasks and rows, and the way from a timeline to its place among them.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/classic/packed_rows.h"
#include "offline/classic/trace.h"
#include "offline/io/findings.h"
#include "offline/read/raw/rows/row_plan.h"
#include "offline/read/raw/rows/track_rows.h"
#include "offline/read/raw/survey/survey.h"

namespace extrae::raw {

class Layout {
 public:
  // Fills in `topology`. The survey must outlive this object.
  Layout(const Survey& survey, ChunkStore& store, const std::vector<TaskPlan>& tasks,
         const std::vector<Source>& sources, const model::View& limits, const Options& options,
         model::Topology& topology, io::Findings& findings);

  model::Location locate(TimelinePair timelines) const {
    if ((timelines.row & kTrackReferenceBit) != 0)
      return {track_row(timelines.row & ~kTrackReferenceBit), model::kNoCpu};
    return {row_of_timeline_[timelines.row], cpu_of_timeline_[timelines.cpu]};
  }
  model::Location locate(uint32_t task, uint32_t stream, const format::ThreadContext& context) const;

  TrackPlace track_place(TimelineId timeline) const {
    return tracks_.place_of_series[tracks_.series_of_timeline[timeline]];
  }
  uint32_t track_row(uint32_t reference) const {
    return track_place(survey_.tracks.timeline_of(reference)).row;
  }
  uint32_t track_positions() const { return tracks_.positions; }

  // Those of Extrae's virtual threads, in the view that has them beside the threads'.
  std::vector<classic::VirtualRow> virtual_rows() const;
  size_t track_row_count() const { return track_row_count_; }
  bool packs_fibers() const { return tracks_.packs_fibers; }
  // Because of the view's limits.
  bool shares_rows() const { return shares_rows_; }
  bool shows_states_of(TimelinePair timelines) const { return !hides_states_[timelines.row]; }

  // The "Not created" state of each row that starts late, until its start or for the whole trace.
  std::vector<model::State> not_created_states(uint64_t duration) const;

 private:
  void add_rows(RowPlan threads, const std::vector<uint32_t>& cpu_of_row, model::Topology& topology);

  const Survey& survey_;
  Rows view_;
  bool shares_rows_ = false;
  size_t track_row_count_ = 0;
  std::vector<uint32_t> row_of_timeline_;
  std::vector<uint32_t> cpu_of_timeline_;
  std::vector<bool> hides_states_;
  TrackRows tracks_;  // its rows have moved to the topology, which its places refer to
  struct RowStart {
    uint32_t row;
    uint64_t time;
    uint32_t cpu;
  };
  std::vector<RowStart> row_starts_;
};

}  // namespace extrae::raw
