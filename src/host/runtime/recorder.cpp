#include "host/runtime/recorder.h"

#include <array>
#include <utility>

#include "host/runtime/abandoned_call.h"
#include "host/runtime/cpu_clock.h"
#include "host/runtime/definitions.h"
#include "host/runtime/fork_wipe.h"
#include "host/runtime/identity.h"
#include "host/runtime/run_hooks.h"
#include "host/runtime/thread_binding.h"
#include "shared/platform/host_guard.h"

namespace extrae::runtime {

using format::Tag;

namespace {

// For a thread that is marked as busy. If it does, its records are counted as lost.
[[gnu::cold]] bool interrupts_another_call(CallFrame call, uint64_t records) {
  if (release_abandoned_call(call.address)) return false;
  if (records == 0) return true;
  const LockedProcess process;
  if (Recording* recording = process->recording()) recording->count_lost(records);
  return true;
}

bool records_end_of_run(const LockedProcess& process) {
  const Recording* recording = process->recording_if_open();
  return is_this_thread_bound(process) || (recording != nullptr && recording->reads_usage());
}

[[gnu::noinline]] void name_then_record(void* context, void (*name_thread)(void*), uint32_t type,
                                        uint64_t value) {
  if (thread_needs_name()) name_thread(context);
  record_event_slowly(type, value);
}

}  // namespace

Recorder::Recorder(Need need, uint64_t content_count, CallFrame call, bool is_now)
    : thread_(*address_of_this_thread()) {
  wipe_if_forked();
  if (read_gate() == kUnsettled) [[unlikely]] {
    const LockedProcess settled;
  }
  if (need != Need::kBound) poll_control_file_if_due();
  const uint32_t epoch = need == Need::kOpenGate || need == Need::kSample ? read_gate() : read_epoch();
  if (epoch == kClosed || epoch == kWaiting) return;
  if (need == Need::kBound && !records_end_of_run(LockedProcess())) return;
  if (thread_.fast_key == kBusy && interrupts_another_call(call, content_count)) [[unlikely]] {
    return;
  }
  thread_.fast_key = kBusy;
  holds_thread_ = true;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread_.recording_call = call;

  const bool may_call_back = need != Need::kBound && need != Need::kSample;
  const bool must_bind = thread_.bound_epoch != epoch;
  uint64_t opening_began = 0;
  if (must_bind) [[unlikely]] {
    if (!bind_this_thread(opening_began)) return;
    watch_exit_with_late_key(need != Need::kSample);
    if (may_call_back) ask_task_callbacks_if_new();
  }
  const IdCallback choose_row = may_call_back ? row_callback.load(std::memory_order_acquire) : nullptr;
  const uint32_t row = choose_row != nullptr ? choose_row() : thread_.context.row;

  stream_ = thread_.stream;
  const Recording& recording = *thread_.recording;
  const uint64_t reading = recording.clock().bare_reading();
  ticks_ = reading + stream_->chunk.correction();
  if (must_bind || !stream_->chunk.is_near_base(reading) || recording.anchor_is_due(ticks_)) [[unlikely]] {
    check_clock();
  }
  if (opening_began != 0) [[unlikely]] {
    mark_overhead(format::Overhead::kStart, opening_began, ticks_);
  }
  follow_row(row);
  if (ticks_ >= stream_->chunk.deadline() && is_now) [[unlikely]] {
    take_readings();
  }
  if (must_bind && is_first_in_recording(thread_.recording_number)) record_usage(true);
}

Recorder::~Recorder() {
  if (!holds_thread_) return;
  if (wants_usage_ && flush_began_ == 0) [[unlikely]] {
    record_usage(false);
  }
  while (flush_began_ != 0) {
    mark_overhead(format::Overhead::kFlush, std::exchange(flush_began_, 0), flush_ended_);
    ticks_ = flush_ended_;
    record_usage(false);
  }
  if (stream_ != nullptr && stream_->has_private_slot) [[unlikely]] {
    write_through();
  }
  const bool may_go_fast = stream_ != nullptr && !stream_->has_private_slot &&
                           thread_.recording->clock().uses_counter() &&
                           row_callback.load(std::memory_order_acquire) == nullptr;
  if (must_check_for_fork() && may_go_fast) [[unlikely]] {
    stream_->chunk.refuse_after(ticks_ + thread_.recording->ticks_per_ms() / kForkChecksPerMs);
  }
  thread_.recording_call.address = nullptr;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread_.fast_key = may_go_fast ? thread_.bound_epoch : kSlowOnly;
}

inline void Recorder::follow_row(uint32_t row) {
  if (std::exchange(thread_.context.row, row) != row) record(Tag::kSelectRow, row);
}

// Takes the time again, with any step of the CPU counter cancelled.
[[gnu::noinline]] void Recorder::check_clock() {
  Recording& recording = *thread_.recording;
  ticks_ = recording.clock().now();
  if (const uint64_t correction = recording.clock().correction(); correction != stream_->chunk.correction()) {
    stream_->chunk.set_correction(correction);
    const LockedProcess process;
    // An idle thread must not trust the counter when that passes its old time base a second time.
    if (recording.add_anchor_after_step()) process->start_epoch();
  }
  if (recording.anchor_is_due(ticks_)) {
    const platform::HostGuard guard;
    recording.add_anchor_unless_busy();
    if (recording.has_new_block()) LockedProcess()->follow_blocks();
  }
}

// All of a thread's records between two readings thus lie within a millisecond of the first, and the rest of
// the time was spent in the same regions.
[[gnu::noinline]] void Recorder::take_readings() {
  Recording& recording = *thread_.recording;
  stream_->chunk.set_deadline(ticks_ + recording.ticks_per_ms());
  if (const uint64_t cpu_ns = recording.reads_cpu_time() ? thread_cpu_ns() : 0)
    record(Tag::kCpuClock, recording.ticks_per_ms(), format::bytes_of(cpu_ns));
  wants_usage_ = recording.claim_usage(ticks_);
}

[[gnu::noinline]] void Recorder::record_usage(bool is_start) {
  Recording& recording = *thread_.recording;
  if (!recording.reads_usage()) return;
  const uint64_t began = recording.clock().now();
  std::array<extrae_type_t, EXTRAE_USAGE_EVENTS> types;
  std::array<extrae_value_t, EXTRAE_USAGE_EVENTS> values;
  const size_t count = read_usage(is_start, types.data(), values.data());
  recording.note_usage_reading(began, recording.clock().now());
  for (size_t index = 0; index < count; ++index) event(types[index], values[index]);
}

[[gnu::noinline]] void Recorder::mark_overhead(format::Overhead activity, uint64_t begin, uint64_t end) {
  record_at(begin, Tag::kOverheadBegin, static_cast<uint32_t>(activity));
  record_at(end, Tag::kOverheadEnd, static_cast<uint32_t>(activity));
}

[[gnu::noinline]] void Recorder::rotate(uint64_t ticks, Recording::Cause cause) {
  Recording& recording = *thread_.recording;
  const uint64_t began = recording.clock().now();
  const platform::HostGuard guard;
  if (recording.rotate(*stream_, ticks, thread_.context, cause)) {
    if (flush_began_ == 0) flush_began_ = began;
    flush_ended_ = recording.clock().now();
  }
  if (recording.has_new_block()) LockedProcess()->follow_blocks();
  if (recording.is_at_size_limit()) LockedProcess()->enforce_size_limit();
}

// It is not shown as a flush, since every call has one.
[[gnu::noinline]] void Recorder::write_through() {
  if (stream_->chunk.slot()->length > 0) rotate(ticks_, Recording::Cause::kAsked);
}

void Recorder::event_slowly(uint32_t type, uint64_t value) {
  while (!stream_->chunk.add_event(ticks_, type, value)) rotate(ticks_, Recording::Cause::kFull);
}

[[gnu::noinline]] void Recorder::record_at(uint64_t ticks, Tag tag, uint32_t operand,
                                           std::span<const std::byte> rest, std::string_view text) {
  const platform::UnwatchedSection unwatched;
  while (!stream_->chunk.add(ticks, tag, operand, rest, text)) rotate(ticks, Recording::Cause::kFull);
}

void Recorder::record(Tag tag, uint32_t operand, std::span<const std::byte> rest, std::string_view text) {
  record_at(ticks_, tag, operand, rest, text);
}

void Recorder::flush() { rotate(ticks_, Recording::Cause::kAsked); }

void record_event_slowly(uint32_t type, uint64_t value) {
  if (auto recorder = Recorder::for_content(1)) recorder.event(type, value);
}

bool thread_needs_name() {
  const uint32_t epoch = read_epoch();
  const ThreadState& thread = this_thread;
  // Another call may have bound the thread since the epoch began.
  return epoch != kClosed && (thread.bound_epoch != epoch || !thread.has_given_name ||
                              thread.stream == nullptr || thread.stream->named_in_epoch != epoch);
}

void record_event_of_named_thread(void* context, void (*name_thread)(void*), uint32_t type,
                                  unsigned long long value) {
  const uint32_t gate = read_gate();
  if (gate == kClosed) return;
  if (!try_event<true>(gate, type, value)) [[unlikely]] {
    name_then_record(context, name_thread, type, value);
  }
}

void select_row(uint32_t row) {
  if (this_thread.context.row == row) return;
  auto recorder = Recorder::for_control();
  this_thread.context.row = row;
  if (recorder) recorder.record(Tag::kSelectRow, row);
}

uint32_t selected_row() { return this_thread.context.row == format::kNoRow ? 0 : this_thread.context.row; }

void resume_virtual_thread(uint64_t id) {
  auto recorder = Recorder::for_control();
  this_thread.context.virtual_thread = id;
  this_thread.context.mount = format::Mount::kResumed;
  if (recorder) recorder.record(Tag::kResume, 0, format::bytes_of(id));
}

void suspend_virtual_thread() {
  if (this_thread.context.mount != format::Mount::kResumed) return;
  auto recorder = Recorder::for_control();
  this_thread.context.mount = format::Mount::kSuspended;
  if (recorder) recorder.record(Tag::kSuspend, 0);
}

void name_this_thread(std::string_view name) {
  // The thread's first records may be of the past, and binding it may wait for the disk.
  const auto recorder = Recorder::for_past(true, 0);
  if (!recorder) return;
  this_thread.has_given_name = true;
  this_thread.stream->named_in_epoch = this_thread.bound_epoch;
  if (const LockedProcess process; is_this_thread_bound(process))
    define_thread_name(process, *this_thread.stream, name);
}

}  // namespace extrae::runtime
