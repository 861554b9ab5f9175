#include "offline/read/raw/replay/stream_player.h"

#include <ranges>
#include <utility>

#include "offline/classic/keys.h"
#include "offline/classic/reserved.h"
#include "offline/read/raw/definitions/bookkeeping.h"
#include "offline/read/raw/definitions/call_attributes.h"
#include "offline/read/raw/definitions/mpi_operations.h"

namespace extrae::raw {

namespace {

// What the tracer may record at any moment.
bool is_tracers(format::Tag tag) {
  using format::Tag;
  return tag == kChunkStart || tag == Tag::kOverheadBegin || tag == Tag::kOverheadEnd ||
         tag == Tag::kCpuClock || tag == Tag::kCallStack;
}

}  // namespace

StreamPlayer::StreamPlayer(ReplayContext& replay, const Source& source, const StreamIndex& stream)
    : replay_(replay),
      source_(source),
      task_(source.task),
      thread_(thread_number(source, stream.id)),
      follows_values_(!source.gaps.empty() || has_waits(replay.definitions)),
      last_prepared_tag_(replay.has_attributes ? format::Tag::kOfMark : kChunkStart),
      clock_(clock_for(source)),
      phase_(begins_with_run(source, stream) ? Phase::kFirstReading : Phase::kRecords),
      cursor_(replay.store, stream, replay.buffer_size) {
  cursor_.next();
  latest_ticks_ = cursor_.record().ticks;
  time_ = phase_ == Phase::kFirstReading ? source.start : clock_.advance_to(latest_ticks_);
  if (const auto last = source.last_cpu_readings.find(stream.id); last != source.last_cpu_readings.end())
    last_reading_ = last->second;
  const auto& first_texts = replay.texts.first_values;
  if (const auto first = first_texts.find({source.number, stream.id}); first != first_texts.end())
    next_text_ = first->second;
}

[[gnu::noinline]] void StreamPlayer::play_first_reading() {
  location_ = replay_.layout.locate(task_, thread_, {});
  cpu_readings_.move_to(replay_.surveyed_records.own_row_of(task_, thread_, {}));
  add_cpu_time({source_.index.file.start.ticks, source_.cpu_ns_at_start.value_or(0)});
  time_ = clock_.advance_to(latest_ticks_);
  phase_ = Phase::kRecords;
}

// What follows the last record. True if some of it comes after `limit`.
[[gnu::noinline]] bool StreamPlayer::play_end(uint64_t limit) {
  if (phase_ == Phase::kRecords) {
    phase_ = Phase::kLastReading;
    if (last_reading_ && last_reading_->ticks >= latest_ticks_ && cpu_readings_.is_alone() &&
        !source_.size_limit_ticks) {
      time_ = std::max(time_, std::min(clock_.advance_to(last_reading_->ticks), source_.end));
    } else {
      last_reading_.reset();
    }
  }
  if (phase_ == Phase::kLastReading) {
    if (last_reading_ && time_ > limit) return true;
    if (last_reading_) add_cpu_time(*last_reading_);
    cpu_readings_.move_to(nullptr);
    phase_ = Phase::kClosing;
    if (!begin_closing()) return false;
  }
  return close_regions(limit);
}

bool StreamPlayer::play_until(uint64_t limit) {
  if (phase_ != Phase::kRecords) [[unlikely]] {
    if (phase_ != Phase::kFirstReading) return play_end(limit);
    if (time_ <= limit) play_first_reading();
  }
  while (time_ <= limit) {
    // A stream begins with the start of a chunk, which gives it its location.
    switch (const Record& record = cursor_.record(); record.tag) {
      case format::Tag::kEvent: add_program_event(record); break;
      case format::Tag::kEnter: enter(record); break;
      case format::Tag::kLeave: leave(record.operand, 0); break;
      default: play_other();
    }
    if (!cursor_.next()) {
      flush_events();
      return play_end(limit);
    }
    // The same steps as in the survey, so that both passes give a record the same time.
    latest_ticks_ = std::max(latest_ticks_, cursor_.record().ticks);
    if (cursor_.record().tag <= last_prepared_tag_) [[unlikely]] {
      if (!prepare_record()) continue;
    }
    const uint64_t next_time = clock_.advance_to(latest_ticks_);
    if (next_time != time_) flush_events();
    time_ = next_time;
  }
  return true;
}

[[gnu::always_inline]] inline void StreamPlayer::add(classic::Event event) {
  constexpr size_t kMostEventsAtOnce = 65536;
  if (replay_.pending_events.size() == kMostEventsAtOnce) flush_events();
  replay_.pending_events.push_back(event);
}

[[gnu::always_inline]] inline void StreamPlayer::add_and_stack(classic::Event event) {
  if (carries_stack_ && replay_.definitions.stacked_types.contains(event.type))
    replay_.stacks.apply(stack_owner(), event);
  add(event);
}

inline void StreamPlayer::add_program_event(const Record& record) {
  Definitions& definitions = replay_.definitions;
  classic::Event event{type_number(source_, record.operand), static_cast<int64_t>(record.value)};
  const auto add_value = [&](classic::Event value) __attribute__((always_inline)) {
    if (follows_values_ && context_.mount != format::Mount::kResumed) [[unlikely]] {
      values_.apply(definitions, value);
    }
    add_and_stack(value);
  };
  if (definitions.code_locations.holds_addresses(event.type)) [[unlikely]] {
    const auto parts =
        definitions.code_locations.events_for(source_.number, with_type_number(source_, record));
    if (parts.size() > 1) add_value(parts.front());
    event = parts.back();
  }
  if (Communicators::holds_numbers(event.type)) [[unlikely]] {
    event.value = definitions.communicators.paraver_id(task_, event.value);
  }
  if (definitions.real_types.contains(event.type)) [[unlikely]] {
    add({event.type, as_real(event.value, replay_.state.rounded_integers)});
    return;
  }
  add_value(event);
}

// For a region of the thread itself, on the row where that began. Between the two switches, the events are
// the thread's own and not the virtual thread's.
template <typename AddEvents>
void StreamPlayer::add_elsewhere(model::Location location, AddEvents add_events) {
  const bool needs_switches = carries_stack_ && location == location_;
  flush_events();
  const model::Location here = std::exchange(location_, location);
  if (needs_switches) add_switch(false);
  add_events();
  flush_events();
  if (needs_switches) add_switch(true);
  location_ = here;
}

// It is a record of its own, so that the program's records are the same with and without it.
void StreamPlayer::add_cpu_time(CpuReading reading) {
  const std::optional<int64_t> value = cpu_readings_.take(source_, reading);
  if (!value) return;
  flush_events();
  add(cpu_time_event(*value));
  flush_events();
}

// Before the time moves on to the cursor's record. False for a mark's attribute, which has the mark's time.
[[gnu::noinline]] bool StreamPlayer::prepare_record() {
  const format::Tag tag = cursor_.record().tag;
  if (follows_gap(cursor_)) {
    cut_at_gap();
  } else if (replay_.has_attributes && is_tracers(tag) && attributes_taken_ahead_ == 0) {
    take_attributes_ahead();
  }
  return tag != format::Tag::kOfMark;
}

// The tracer may write a buffer between a mark and its attributes, or between an enter and ours, which must
// stay with it. The program's attributes of a call may have been given much later, so they keep their times.
void StreamPlayer::take_attributes_ahead() {
  const auto is_passed = [](format::Tag tag) { return is_tracers(tag) || is_attribute(tag); };
  const std::optional<format::Tag> next = cursor_.next_tag();
  if ((next && !is_passed(*next)) || std::ranges::none_of(replay_.pending_events, takes_attributes)) return;
  for (Cursor ahead = cursor_; ahead.next() && is_passed(ahead.record().tag) && !follows_gap(ahead);) {
    if (!is_attribute(ahead.record().tag)) continue;
    const std::optional<GivenAttribute> given = attribute_in(replay_.definitions, source_, ahead.record());
    if (given && given->target != GivenAttribute::Target::kMark &&
        classic::own_key_meaning(given->event.type) == model::Key::Meaning::kNone)
      return;
    play_attribute(ahead.record());
    ++attributes_taken_ahead_;
  }
}

// Like a leave, it is for a region of the thread itself if the virtual thread has none.
void StreamPlayer::play_attribute(const Record& record) {
  std::optional<GivenAttribute> given = attribute_in(replay_.definitions, source_, record);
  if (!given) return;
  if (given->text) given->event.value = replay_.texts.values[next_text_++];
  if (given->target == GivenAttribute::Target::kMark) {
    add(given->event);
    return;
  }
  const auto& stacks = replay_.state.virtual_regions;
  const auto carried = context_.mount == format::Mount::kResumed ? stacks.find(stack_owner()) : stacks.end();
  const bool is_carried = carried != stacks.end();
  const RegionStack& stack = is_carried ? carried->second : regions_;
  const uint32_t region = given->call.region;
  const auto [open, calls_inside] =
      given->target == GivenAttribute::Target::kInnermost
          ? stack.find_innermost(attributed_type())
          : stack.find_call(is_carried ? region_meaning(replay_.definitions, source_, region).id : region,
                            given->call.call);
  if (open == nullptr) return;
  const auto add_events = [&, inside = calls_inside] {
    if (inside > 0) add(outer_call_event(inside));
    add(given->event);
  };
  if (is_carried || (open->location == location_ && !carries_stack_)) {
    add_events();
  } else {
    add_elsewhere(open->location, add_events);
  }
}

void StreamPlayer::play_other() {
  if (is_attribute(cursor_.record().tag)) {
    if (attributes_taken_ahead_ > 0) {
      --attributes_taken_ahead_;
    } else {
      play_attribute(cursor_.record());
    }
    return;
  }
  const format::ThreadContext context = context_after(context_, cursor_);
  if (!has_location_ || context != context_) change_context(context);
  if (const auto event = bookkeeping_event(cursor_)) add(*event);
  const Record& record = cursor_.record();
  if (record.tag == kChunkStart) replay_.progress.advance(cursor_.chunk().length);
  switch (record.tag) {
    case format::Tag::kCallStack:
      for (const classic::Event& event :
           replay_.definitions.code_locations.events_of_stack(source_.number, record))
        add(event);
      break;
    case format::Tag::kCpuClock: add_cpu_time({record.ticks, record.value}); break;
    case format::Tag::kLeaveCall: leave_call(record); break;
    case format::Tag::kCollective:
    case format::Tag::kTransfer: play_mpi_operation(); break;
    case format::Tag::kRealEvent:
    case format::Tag::kText:
      if (const auto event = real_or_mark_event(replay_.definitions, source_, record)) add(*event);
      break;
    default: break;
  }
}

// An operation began with the innermost region, if that is a call on this row.
void StreamPlayer::play_mpi_operation() {
  auto operation = mpi_operation(replay_.definitions.communicators, task_, cursor_.record());
  if (!operation || (operation->is_collective &&
                     !replay_.surveyed_records.is_next_collective_whole(task_, operation->communicator)))
    return;
  const auto& stacks = replay_.state.virtual_regions;
  const auto carried = context_.mount == format::Mount::kResumed ? stacks.find(stack_owner()) : stacks.end();
  const auto open = (carried != stacks.end() ? carried->second : regions_).open();
  const uint32_t enclosing_type = open.empty() ? 0 : open.back().type;
  const bool is_in_call = is_call_of_communication(enclosing_type) && open.back().location == location_;
  operation->thread = location_.thread;
  operation->begin = is_in_call ? static_cast<uint64_t>(open.back().begin) : time_;
  operation->end = time_;
  replay_.surveyed_records.emit_before(time_);
  replay_.sink.operation(*operation, call_of_operation(cursor_.record(), enclosing_type));
}

// A virtual thread's regions are known by their ids, since it may go on in another raw file.
[[gnu::always_inline]] inline void StreamPlayer::enter(const Record& record) {
  const uint32_t region = record.operand;
  const Regions::Meaning& meaning = region_meaning(replay_.definitions, source_, region);
  const bool is_resumed = context_.mount == format::Mount::kResumed;
  (is_resumed ? replay_.state.virtual_regions[stack_owner()] : regions_)
      .enter({is_resumed ? meaning.id : region, meaning.event.type, location_, static_cast<int64_t>(time_),
              format::call_id(record.ticks)});
  add_and_stack(meaning.event);
}

// A virtual thread with nothing open lets the thread leave a region that it entered before resuming.
[[gnu::always_inline]] inline void StreamPlayer::leave(uint32_t region, uint32_t call) {
  ReplayState& state = replay_.state;
  const auto stack = context_.mount == format::Mount::kResumed ? state.virtual_regions.find(stack_owner())
                                                               : state.virtual_regions.end();
  if (stack == state.virtual_regions.end()) {
    const bool overlaps = regions_.leave(
        region, call, state.repairs, [&](const OpenRegion& open) { close(open); },
        [&](OpenRegion open) { cut(open); });
    if (overlaps) note_overlap(region);
    return;
  }
  leave_on_virtual_thread(region, call, stack->second);
  if (stack->second.empty()) state.virtual_regions.erase(stack);
}

// Like a span, the work for it may have begun before a fork or in an earlier session, which is no fault.
void StreamPlayer::leave_call(const Record& record) {
  uint64_t& stray_leaves = replay_.state.repairs.stray_leaves;
  const uint64_t before = stray_leaves;
  leave(record.operand, static_cast<uint32_t>(record.value));
  if (stray_leaves == before) return;
  const Regions::Meaning* meaning = replay_.definitions.regions.find(source_, record.operand);
  if (meaning != nullptr && is_work_type(meaning->event.type)) stray_leaves = before;
}

void StreamPlayer::leave_on_virtual_thread(uint32_t region, uint32_t call, RegionStack& stack) {
  const Regions::Meaning* meaning = replay_.definitions.regions.find(source_, region);
  const bool overlaps = stack.leave(
      meaning != nullptr ? meaning->id : UINT32_MAX, call, replay_.state.repairs,
      [&](const OpenRegion& open) { add_and_stack({open.type, 0}); },
      [&](const OpenRegion& open) { cut_on_virtual_thread(open); });
  if (overlaps) note_overlap(region);
}

[[gnu::noinline]] void StreamPlayer::note_overlap(uint32_t region) {
  const classic::Event event = region_meaning(replay_.definitions, source_, region).event;
  replay_.state.repairs.overlapping.emplace(event.type, event.value);
}

// A region ends on the row where it began, which the thread may have left.
[[gnu::always_inline]] inline void StreamPlayer::close(const OpenRegion& region) {
  if (region.location == location_ && !carries_stack_) [[likely]] {
    add({region.type, 0});
  } else {
    close_elsewhere(region, true);
  }
}

[[gnu::noinline]] void StreamPlayer::close_elsewhere(OpenRegion region, bool is_measured) {
  add_elsewhere(region.location, [&] {
    if (!is_measured) add(classic::kUnmeasured);
    add({region.type, 0});
  });
}

// Closes a region whose end was not recorded.
[[gnu::noinline]] void StreamPlayer::cut(const OpenRegion& region) {
  if (region.location == location_ && !carries_stack_) {
    cut_here(region.type);
  } else {
    close_elsewhere(region, false);
  }
}

void StreamPlayer::cut_here(uint32_t type) {
  add(classic::kUnmeasured);
  replay_.pending_events.push_back({type, 0});  // add() might begin another record
}

void StreamPlayer::cut_on_virtual_thread(const OpenRegion& region) {
  if (carries_stack_) replay_.stacks.apply(stack_owner(), {region.type, 0});
  cut_here(region.type);
}

// Ends what is open, at the time of the last record before the gap.
[[gnu::noinline]] void StreamPlayer::cut_at_gap() {
  cut_virtual_regions_if_missing(time_, time_ + 1);
  values_.close_all([&](uint32_t type) { cut_here(type); });
  regions_.close_at_gap(replay_.state.repairs, [&](const OpenRegion& open) { cut(open); });
}

// Another thread may have worked for the virtual thread between the two times, and its records be missing.
void StreamPlayer::cut_virtual_regions_if_missing(uint64_t from, uint64_t to) {
  if (context_.mount != format::Mount::kResumed) return;
  auto& stacks = replay_.state.virtual_regions;
  const auto stack = stacks.find(stack_owner());
  if (stack == stacks.end()) return;
  const auto begin = static_cast<uint64_t>(stack->second.open().front().begin);
  if (!source_.virtual_thread_gaps.first_between(std::max(from, begin), to)) return;
  stack->second.close_at_gap(replay_.state.repairs,
                             [&](const OpenRegion& open) { cut_on_virtual_thread(open); });
  stacks.erase(stack);
}

// False if no region is open. A thread that did not end by itself lives as long as its process records.
bool StreamPlayer::begin_closing() {
  const auto& stacks = replay_.state.virtual_regions;
  if (const auto carried = stacks.find(stack_owner()); carries_stack_ && carried != stacks.end()) {
    for (const OpenRegion& open : carried->second.open() | std::views::reverse)
      carried_ends_.insert(carried_ends_.end(), {classic::kUnmeasured, {open.type, 0}});
  }
  const uint64_t end = source_.size_limit_ticks ? time_of(source_, *source_.size_limit_ticks) : source_.end;
  if (cursor_.record().tag != format::Tag::kThreadEnd) time_ = std::max(time_, end);
  return !regions_.empty() || !values_.empty() || carries_stack_ || source_.size_limit_ticks;
}

// True if the regions end after `limit`, and so are still open.
bool StreamPlayer::close_regions(uint64_t limit) {
  if (time_ > limit) return true;
  if (std::exchange(carries_stack_, false)) add_switch(false, carried_ends_);
  values_.close_all([&](uint32_t type) {
    if (source_.size_limit_ticks || ends_with_process(type)) cut_here(type);
  });
  regions_.close_all(replay_.state.repairs, [&](const OpenRegion& open) { cut(open); });
  flush_events();
  return false;
}

void StreamPlayer::change_context(const format::ThreadContext& context) {
  cut_virtual_regions_if_missing(time_, time_ + 1);
  if (context.row != context_.row) values_ = {};
  if (carries_stack_) {
    std::vector<classic::Event> ends;
    for (const classic::Event& open : replay_.stacks.open_values(stack_owner()) | std::views::reverse)
      ends.push_back({open.type, 0});
    add_switch(false, ends);
  }
  flush_events();
  context_ = context;
  location_ = replay_.layout.locate(task_, thread_, context);
  has_location_ = true;
  cpu_readings_.move_to(replay_.surveyed_records.own_row_of(task_, thread_, context));
  carries_stack_ = replay_.view == Rows::kThreads && context.mount == format::Mount::kResumed;
  if (carries_stack_) add_switch(true, replay_.stacks.open_values(stack_owner()));
  cut_virtual_regions_if_missing(0, time_);
}

// It is a record of its own, so that a reader can tell the carried events from those of the program.
void StreamPlayer::add_switch(bool resumes, std::span<const classic::Event> carried) {
  flush_events();
  add(resumes ? switch_event(context_.virtual_thread) : switch_event());
  replay_.pending_events.insert(replay_.pending_events.end(), carried.begin(), carried.end());
  flush_events();
}

inline void StreamPlayer::flush_events() {
  if (replay_.pending_events.empty()) return;
  replay_.surveyed_records.emit_before(time_);
  replay_.sink.events(location_, time_, replay_.pending_events);
  replay_.pending_events.clear();
}

}  // namespace extrae::raw
