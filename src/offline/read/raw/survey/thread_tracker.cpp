#include "offline/read/raw/survey/thread_tracker.h"

#include <algorithm>

#include "shared/format/states.h"

namespace extrae::raw {

ThreadTracker::ThreadTracker(Survey& survey, const Source& source, const StreamIndex& stream, Rows view)
    : survey_(survey), source_(source), stream_(stream), view_(view) {}

void ThreadTracker::leave_timelines(uint64_t time) {
  if (!is_present_) return;
  for (Timeline* timeline : {&survey_.threads[timelines_.cpu], &rows()[timelines_.row]}) {
    timeline->last = std::max(timeline->last, time);
    timeline->has_content = timeline->has_content || has_content_;
  }
  has_content_ = false;
}

void ThreadTracker::move(uint64_t time, const format::ThreadContext& context) {
  pass_pauses_until(time);
  leave_timelines(time);
  is_present_ = true;
  context_ = context;
  const uint32_t thread = thread_number(source_, stream_.id);
  timelines_.cpu = survey_.threads.enter(cpu_timeline_key(source_.task, thread, context), source_, stream_,
                                         time, timelines_.cpu);
  const TimelineKey row = row_timeline_key(view_, source_.task, thread, context);
  if (view_ == Rows::kTasks) {
    timelines_.row = rows().enter(row, source_, stream_, time, timelines_.row);
  } else {
    timelines_.row =
        row.kind == TimelineKind::kVirtualThread ? rows().enter(row, source_, stream_, time) : timelines_.cpu;
  }
  update_span(time);
}

void ThreadTracker::leave(uint64_t time) {
  pass_pauses_until(time);
  leave_timelines(time);
  is_present_ = false;
  update_span(time);
}

void ThreadTracker::push_state(uint64_t time, uint32_t state) {
  pass_pauses_until(time);
  pushed_states_.push_back({state, next_order_++});
  update_span(time);
}

void ThreadTracker::pop_state(uint64_t time) {
  pass_pauses_until(time);
  if (!pushed_states_.empty()) pushed_states_.pop_back();
  update_span(time);
}

void ThreadTracker::enter_region(uint64_t time, uint32_t state) {
  pass_pauses_until(time);
  region_states_.push_back({state, next_order_++});
  update_span(time);
}

void ThreadTracker::leave_region(uint64_t time) {
  pass_pauses_until(time);
  region_states_.pop_back();
  update_span(time);
}

void ThreadTracker::pass_pauses_until(uint64_t time) {
  const std::vector<PauseSwitch>& pauses = source_.pauses;
  if (!is_present_) {
    // Those before the thread's life are skipped, or many threads and many pauses would multiply.
    const auto is_past = [&](const PauseSwitch& pause) { return time_of(source_, pause.ticks) <= time; };
    next_pause_ = std::ranges::partition_point(pauses, is_past) - pauses.begin();
    is_paused_ = next_pause_ > 0 && pauses[next_pause_ - 1].is_paused;
    return;
  }
  for (; next_pause_ < pauses.size(); ++next_pause_) {
    const uint64_t when = time_of(source_, pauses[next_pause_].ticks);
    if (when > time) break;
    is_paused_ = pauses[next_pause_].is_paused;
    update_span(std::max(when, open_span_.begin));
  }
}

uint32_t ThreadTracker::current_state() const {
  if (!is_present_) return kNoState;
  if (!region_states_.empty() &&
      (pushed_states_.empty() || pushed_states_.back().order < region_states_.back().order))
    return region_states_.back().state;
  if (!pushed_states_.empty()) return pushed_states_.back().state;
  // A virtual thread is running only while some thread works for it.
  if (view_ == Rows::kTasks && context_.mount == format::Mount::kSuspended) return kNoState;
  return is_paused_ ? format::kTracingDisabledState : format::kRunningState;
}

void ThreadTracker::update_span(uint64_t time) {
  const uint32_t state = current_state();
  if (state == open_span_.state && timelines_ == open_span_.timelines) return;
  open_span_.end = time;
  if (open_span_.state != kNoState && open_span_.end > open_span_.begin) survey_.states.add(open_span_);
  open_span_ = {.begin = time, .end = time, .timelines = timelines_, .state = state};
}

}  // namespace extrae::raw
