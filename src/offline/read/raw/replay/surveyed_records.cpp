#include "offline/read/raw/replay/surveyed_records.h"

#include <algorithm>
#include <array>
#include <functional>

#include "offline/classic/reserved.h"
#include "offline/read/raw/definitions/bookkeeping.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

SurveyedRecords::SurveyedRecords(const Prepared& prepared, ReplayState& replay_state, classic::Sink& sink)
    : prepared_(prepared),
      layout_(prepared.layout),
      replay_state_(replay_state),
      sink_(sink),
      states_(prepared.survey.states),
      row_busy_until_(prepared.header.topology.threads.size()),
      messages_(prepared.survey.messages),
      track_events_(prepared.survey.tracks.events()) {
  replay_state.visits.resize(prepared.header.topology.threads.size());
  for (const model::State& state : layout_.not_created_states(prepared.header.duration)) sink.state(state);
  for (const uint64_t end : prepared.survey.ends_of_tasks)
    task_ends_.emplace_back(end, static_cast<uint32_t>(task_ends_.size()));
  std::ranges::sort(task_ends_, std::greater());
  for (const Source& source : prepared.sources) {
    boundaries_.push_back({source.start, &source, false});
    // A process that died has no event for its end, which is how it shows.
    if (has_ended_in_order(source.index.file) || ends_early(source.index))
      boundaries_.push_back({source.end, &source, true});
  }
  std::ranges::stable_sort(boundaries_, {}, &ProcessBoundary::time);
  std::ranges::reverse(boundaries_);
}

RowVisits* SurveyedRecords::own_row_of(uint32_t task, uint32_t thread, const format::ThreadContext& context) {
  if (context.mount == format::Mount::kResumed) return nullptr;
  const Survey& survey = prepared_.survey;
  const Timelines& rows = prepared_.view == Rows::kTasks ? survey.task_view_rows : survey.threads;
  const TimelinePair timelines{rows.find(row_timeline_key(prepared_.view, task, thread, context))};
  const uint32_t row = layout_.locate(timelines).thread;
  const bool is_own =
      layout_.shows_states_of(timelines) && !prepared_.header.topology.threads[row].is_virtual;
  return is_own ? &replay_state_.visits[row] : nullptr;
}

bool SurveyedRecords::is_next_collective_whole(uint32_t task, uint32_t communicator) {
  const std::optional<CutCollectives>& cut = prepared_.survey.cut_collectives;
  return !cut || cut->is_whole(task, communicator, replay_state_.collectives[{task, communicator}]++);
}

const StateSpan* SurveyedRecords::next_state() const {
  const StateSpan* next = states_.peek();
  if (postponed_states_.empty() || (next != nullptr && *next < postponed_states_.top())) return next;
  return &postponed_states_.top();
}

StateSpan SurveyedRecords::take_state() {
  const StateSpan* next = next_state();
  const StateSpan span = *next;
  if (next == states_.peek()) {
    states_.pop();
  } else {
    postponed_states_.pop();
  }
  return span;
}

// At one time, states come first, then events, then the ends of regions left open, then messages.
void SurveyedRecords::emit_due(uint64_t time) {
  while (true) {
    const StateSpan* state = next_state();
    const MatchedMessage* message = messages_.peek();
    const TrackEvent* on_track = track_events_.peek();
    const uint64_t state_due = state != nullptr ? state->begin : UINT64_MAX;
    const uint64_t boundary_due = boundaries_.empty() ? UINT64_MAX : boundaries_.back().time;
    const uint64_t track_due = on_track != nullptr ? static_cast<uint64_t>(on_track->time) : UINT64_MAX;
    const uint64_t end_due = task_ends_.empty() ? UINT64_MAX : task_ends_.back().first + 1;
    const uint64_t message_due = message != nullptr ? message->departed + 1 : UINT64_MAX;
    next_due_ = std::min({state_due, boundary_due, track_due, end_due, message_due});
    if (next_due_ > time || next_due_ == UINT64_MAX) return;

    if (end_due == next_due_) {
      const auto [end, task] = task_ends_.back();
      close_virtual_regions(task, end);
      if (replay_state_.edges != nullptr) replay_state_.edges->end_task(task, end);
      task_ends_.pop_back();
    } else if (message != nullptr && message_due == next_due_) {
      emit_message(*message);
      messages_.pop();
    } else if (state_due == next_due_) {
      emit_state(take_state());
    } else if (boundary_due == next_due_) {
      emit_boundary(boundaries_.back());
      boundaries_.pop_back();
    } else {
      emit_track_events();
    }
  }
}

void SurveyedRecords::emit_track_events() {
  constexpr size_t kMostEventsAtOnce = 65536;
  const TrackEvent first = *track_events_.peek();
  const TrackPlace place = layout_.track_place(first.timeline);
  pending_events_.clear();
  for (; track_events_.peek() != nullptr && pending_events_.size() < kMostEventsAtOnce; track_events_.pop()) {
    const TrackEvent& next = *track_events_.peek();
    if (next.time != first.time || next.timeline != first.timeline) break;
    if (next.needs_shared_row && !place.is_shared) continue;
    const auto [type, value] = next.event;
    const bool needs_conversion = next.is_integer && prepared_.definitions.real_types.contains(type);
    pending_events_.push_back({prepared_.type_copies.type_on(place.position, type),
                               needs_conversion ? as_real(value, replay_state_.rounded_on_tracks) : value});
  }
  if (!pending_events_.empty())
    sink_.events({place.row, model::kNoCpu}, static_cast<uint64_t>(first.time), pending_events_);
}

// In the thread view a virtual thread's regions have already ended, on the row of its last thread.
void SurveyedRecords::close_virtual_regions(uint32_t task, uint64_t time) {
  auto& stacks = replay_state_.virtual_regions;
  for (auto entry = stacks.lower_bound({task, 0}); entry != stacks.end() && entry->first.first == task;
       entry = stacks.erase(entry)) {
    entry->second.close_all(replay_state_.repairs, [&](const OpenRegion& open) {
      const std::array end{classic::kUnmeasured, classic::Event{open.type, 0}};
      if (prepared_.view != Rows::kThreads) sink_.events(open.location, time, end);
    });
  }
}

// When threads are on one row at once, a state waits for the one that began before it.
void SurveyedRecords::emit_state(StateSpan span) {
  if (!layout_.shows_states_of(span.timelines)) return;
  const model::Location location = layout_.locate(span.timelines);
  uint64_t& busy_until = row_busy_until_[location.thread];
  if (span.begin >= busy_until) {
    busy_until = span.end;
    sink_.state({location, span.begin, span.end, static_cast<uint32_t>(span.state)});
  } else if (span.end > busy_until) {
    span.begin = busy_until;
    postponed_states_.push(span);
  }
}

void SurveyedRecords::emit_boundary(const ProcessBoundary& boundary) {
  std::array events = process_events(boundary.source->index.file);
  if (boundary.is_end) events.front().value = 0;
  sink_.events(layout_.locate(boundary.source->task,
                              thread_number(*boundary.source, boundary.source->first_stream), {}),
               boundary.time, std::span(events).first(boundary.is_end ? 1 : events.size()));
}

void SurveyedRecords::emit_message(const MatchedMessage& message) {
  const uint64_t received = std::max(message.sent, message.received);
  const bool is_flow = message.communicator == format::kFlowCommunicator;
  const bool is_mpi = !is_flow && message.communicator != format::kUserCommunicator;
  sink_.arrow(
      {.sender = layout_.locate(message.sender),
       .receiver = layout_.locate(message.receiver),
       .sent = message.sent,
       .received = received,
       .departed = message.departed,
       .awaited = is_mpi ? message.awaited : received,
       .size = message.size,
       .tag = message.tag,
       .is_flow = is_flow,
       .communicator = is_mpi ? message.communicator - kFirstMpiCommunicator : model::kNoCommunicator});
}

}  // namespace extrae::raw
