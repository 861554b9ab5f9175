#include "merge/stream_player.h"

#include "merge/bookkeeping.h"

namespace extrae::merge {

StreamPlayer::StreamPlayer(Stage& stage, const Source& source, const reader::StreamIndex& stream)
    : stage_(stage),
      task_(source.task),
      stream_id_(stream.id),
      clock_(clock_for(source)),
      cursor_(stage.store, stream, stage.buffer_size) {
  cursor_.next();
  latest_ticks_ = cursor_.record().ticks;
  time_ = clock_.advance_to(latest_ticks_);
}

bool StreamPlayer::play_until(uint64_t limit) {
  while (time_ <= limit) {
    if (cursor_.record().tag == format::Tag::kEvent) [[likely]] {
      add_program_event(cursor_.record());
    } else {
      play_other();
    }
    if (!cursor_.next()) {
      end_instant();
      return false;
    }
    // The same steps as in the survey, so that both passes give a record the same time.
    latest_ticks_ = std::max(latest_ticks_, cursor_.record().ticks);
    const uint64_t next_time = clock_.advance_to(latest_ticks_);
    if (next_time != time_) end_instant();
    time_ = next_time;
  }
  return true;
}

inline void StreamPlayer::add(model::Event event) {
  constexpr size_t kMostEventsAtOnce = 65536;
  if (stage_.instant.size() == kMostEventsAtOnce) end_instant();
  stage_.instant.push_back(event);
}

inline void StreamPlayer::add_and_stack(model::Event event) {
  if (carries_stack() && stage_.definitions.stacked_types.contains(event.type))
    stage_.stacks.apply(stack_owner(), event);
  add(event);
}

inline void StreamPlayer::add_program_event(const reader::Record& record) {
  Definitions& definitions = stage_.definitions;
  model::Event event{record.operand, static_cast<int64_t>(record.value)};
  if (definitions.code_locations.holds_addresses(event.type)) [[unlikely]] {
    event.value = definitions.code_locations.value_for(task_, event.type, record.value);
  }
  add_and_stack(event);
}

void StreamPlayer::play_other() {
  const format::ThreadContext context = context_after(context_, cursor_);
  if (!has_location_ || context != context_) change_context(context);
  if (const auto event = bookkeeping_event(cursor_)) add(*event);
  const reader::Record& record = cursor_.record();
  if (record.tag == format::Tag::kEnter || record.tag == format::Tag::kLeave) {
    add_and_stack(region_event(stage_.definitions, task_, record));
  }
}

void StreamPlayer::change_context(const format::ThreadContext& context) {
  if (carries_stack()) {
    const auto open = stage_.stacks.open_values(stack_owner());
    for (size_t depth = open.size(); depth-- > 0;) add({open[depth].type, 0});
  }
  end_instant();
  context_ = context;
  location_ = stage_.layout.locate(task_, stream_id_, context);
  has_location_ = true;
  if (carries_stack()) {
    for (const model::Event& event : stage_.stacks.open_values(stack_owner())) add(event);
  }
}

inline void StreamPlayer::end_instant() {
  if (stage_.instant.empty()) return;
  stage_.side_records.emit_before(time_);
  stage_.sink.events(location_, time_, stage_.instant);
  stage_.instant.clear();
}

}  // namespace extrae::merge
