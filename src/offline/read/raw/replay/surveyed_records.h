// The records that the survey has prepared, in order of time: states, messages, the events of tracks,
// and each process's beginning and end. They are fed to the sink between the events of the second pass.
#pragma once

#include <cstdint>
#include <map>
#include <queue>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/definitions/stretch_edges.h"
#include "offline/read/raw/definitions/type_copies.h"
#include "offline/read/raw/replay/cpu_readings.h"
#include "offline/read/raw/replay/region_stack.h"
#include "offline/read/raw/replay/virtual_stacks.h"
#include "offline/read/raw/rows/layout.h"
#include "offline/read/raw/survey/survey.h"

namespace extrae::raw {

// What one replay learns as it goes, and shares between the streams and the surveyed records.
struct ReplayState {
  std::map<VirtualStacks::Owner, RegionStack> virtual_regions;  // of the virtual threads that have any open
  RegionRepairs repairs;
  uint64_t rounded_integers = 0;
  uint64_t rounded_on_tracks = 0;
  std::vector<RowVisits> visits{};  // by row
  // Of a cut run; the counts are by task and communicator.
  StretchEdges* edges = nullptr;
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> collectives{};
};

// What the survey and the layout have made of the input.
struct Prepared {
  const Survey& survey;
  const Layout& layout;
  const TypeCopies& type_copies;
  const Definitions& definitions;
  const std::vector<Source>& sources;
  const model::Header& header;
  Rows view;
};

class SurveyedRecords {
 public:
  SurveyedRecords(const Prepared& prepared, ReplayState& replay_state, classic::Sink& sink);

  // Everything that belongs before an event at `time`.
  void emit_before(uint64_t time) {
    if (time >= next_due_) emit_due(time);
  }

  // Null unless the row of a thread in that context shows the thread itself.
  RowVisits* own_row_of(uint32_t task, uint32_t thread, const format::ThreadContext& context);

  // Call it for each of a task's collectives. False if a cut has left out another member's part.
  bool is_next_collective_whole(uint32_t task, uint32_t communicator);

  // Between these two nothing is due, so streams may be played out of order.
  void hold() { next_due_ = UINT64_MAX; }
  void release() { next_due_ = 0; }

 private:
  struct ProcessBoundary {
    uint64_t time;
    const Source* source;
    bool is_end;
  };
  struct Later {
    bool operator()(const StateSpan& left, const StateSpan& right) const { return right < left; }
  };

  void emit_due(uint64_t time);
  const StateSpan* next_state() const;
  StateSpan take_state();
  void emit_state(StateSpan span);
  void emit_boundary(const ProcessBoundary& boundary);
  void emit_message(const MatchedMessage& message);
  void emit_track_events();
  void close_virtual_regions(uint32_t task, uint64_t time);

  Prepared prepared_;
  const Layout& layout_;
  ReplayState& replay_state_;
  classic::Sink& sink_;
  uint64_t next_due_ = 0;
  io::SpillSorter<StateSpan>::Reader states_;
  std::priority_queue<StateSpan, std::vector<StateSpan>, Later> postponed_states_;
  std::vector<uint64_t> row_busy_until_;
  std::vector<ProcessBoundary> boundaries_;  // the latest first
  io::SpillSorter<MatchedMessage>::Reader messages_;
  io::SpillSorter<TrackEvent>::Reader track_events_;
  std::vector<classic::Event> pending_events_;
  std::vector<std::pair<uint64_t, uint32_t>> task_ends_;  // with their tasks, the latest first
};

}  // namespace extrae::raw
