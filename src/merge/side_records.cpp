#include "merge/side_records.h"

#include <algorithm>
#include <array>

#include "format/catalogue.h"

namespace extrae::merge {

SideRecords::SideRecords(const Survey& survey, const Layout& layout, const std::vector<Source>& sources,
                         const model::Header& header, model::Sink& sink)
    : layout_(layout),
      sink_(sink),
      states_(survey.states),
      row_busy_until_(header.topology.threads.size()),
      messages_(survey.messages) {
  for (const model::State& state : layout.unborn_states(header.duration)) sink.state(state);
  for (const Source& source : sources) {
    marks_.push_back({source.start, &source, false});
    // A process that died has no end mark, which is how it shows.
    if (has_ended_in_order(source.index.file)) marks_.push_back({source.end, &source, true});
  }
  std::ranges::stable_sort(marks_, {}, &ProcessMark::time);
  std::ranges::reverse(marks_);
}

const StateSpan* SideRecords::next_state() const {
  const StateSpan* next = states_.peek();
  if (postponed_states_.empty() || (next != nullptr && *next < postponed_states_.top())) return next;
  return &postponed_states_.top();
}

// At one time, states come first, then events, then messages.
void SideRecords::emit_due(uint64_t time) {
  while (true) {
    const StateSpan* state = next_state();
    const MatchedMessage* message = messages_.peek();
    const uint64_t state_due = state != nullptr ? state->begin : UINT64_MAX;
    const uint64_t mark_due = marks_.empty() ? UINT64_MAX : marks_.back().time;
    const uint64_t message_due = message != nullptr ? message->sent + 1 : UINT64_MAX;
    next_due_ = std::min({state_due, mark_due, message_due});
    if (next_due_ > time || next_due_ == UINT64_MAX) return;

    if (message != nullptr && message_due == next_due_) {
      emit_message(*message);
      messages_.pop();
    } else if (state != nullptr && state_due == next_due_) {
      const StateSpan span = *state;
      if (state == states_.peek()) {
        states_.pop();
      } else {
        postponed_states_.pop();
      }
      emit_state(span);
    } else {
      emit_mark(marks_.back());
      marks_.pop_back();
    }
  }
}

// When threads are on one row at once, a state waits for the one that began before it.
void SideRecords::emit_state(StateSpan span) {
  if (!layout_.shows_states_of(span.lanes)) return;
  const model::Location location = layout_.locate(span.lanes);
  uint64_t& busy_until = row_busy_until_[location.thread];
  if (span.begin >= busy_until) {
    busy_until = span.end;
    sink_.state({location, span.begin, span.end, static_cast<uint32_t>(span.state)});
  } else if (span.end > busy_until) {
    span.begin = busy_until;
    postponed_states_.push(span);
  }
}

void SideRecords::emit_mark(const ProcessMark& mark) {
  const reader::RawFile& file = mark.source->index.file;
  const std::array<model::Event, 4> events{{{format::kApplicationType, mark.is_end ? 0 : 1},
                                            {format::kProcessIdType, file.pid},
                                            {format::kParentProcessIdType, file.parent_pid},
                                            {format::kForkDepthType, file.fork_depth}}};
  sink_.events(layout_.locate(mark.source->task, format::kFirstThreadStream, {}), mark.time,
               std::span(events).first(mark.is_end ? 1 : events.size()));
}

void SideRecords::emit_message(const MatchedMessage& message) {
  const uint64_t received = std::max(message.sent, message.received);
  sink_.message({.sender = layout_.locate(message.sender),
                 .receiver = layout_.locate(message.receiver),
                 .sent = message.sent,
                 .received = received,
                 .departed = message.sent,
                 .awaited = received,
                 .size = message.size,
                 .tag = static_cast<int64_t>(message.tag)});
}

}  // namespace extrae::merge
