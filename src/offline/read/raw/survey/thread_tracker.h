// Follows where one thread is and what state it is in, and turns that into timelines' lives and spans of
// state. Times must not run backwards from call to call.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/read/raw/source.h"
#include "offline/read/raw/survey/survey.h"

namespace extrae::raw {

class ThreadTracker {
 public:
  // Nothing is shown for it. A cut pushes it in the place of a state that is not known.
  static constexpr uint32_t kNoState = UINT32_MAX;

  ThreadTracker(Survey& survey, const Source& source, const StreamIndex& stream, Rows view);

  // Also brings back a thread that has left: its destructors may still record.
  void move(uint64_t time, const format::ThreadContext& context);
  void leave(uint64_t time);
  void push_state(uint64_t time, uint32_t state);
  void pop_state(uint64_t time);
  // For regions that have a state. They need not nest with the pushes.
  void enter_region(uint64_t time, uint32_t state);
  void leave_region(uint64_t time);

  // The program recorded something where the thread now is.
  void note_content() { has_content_ = true; }

  bool is_present() const { return is_present_; }
  const format::ThreadContext& context() const { return context_; }
  TimelinePair timelines() const { return timelines_; }

 private:
  struct StackedState {
    uint32_t state;
    uint64_t order;
  };

  Timelines& rows() const { return view_ == Rows::kTasks ? survey_.task_view_rows : survey_.threads; }
  void leave_timelines(uint64_t time);
  void pass_pauses_until(uint64_t time);
  uint32_t current_state() const;
  void update_span(uint64_t time);

  Survey& survey_;
  const Source& source_;
  const StreamIndex& stream_;
  Rows view_;

  format::ThreadContext context_;
  TimelinePair timelines_{kNoTimeline, kNoTimeline};
  bool is_present_ = false;
  bool has_content_ = false;
  size_t next_pause_ = 0;
  bool is_paused_ = false;
  // Of the two tops, the later one is shown.
  std::vector<StackedState> pushed_states_;
  std::vector<StackedState> region_states_;
  uint64_t next_order_ = 0;
  StateSpan open_span_{.begin = 0, .end = 0, .timelines = {}, .state = kNoState};
};

}  // namespace extrae::raw
