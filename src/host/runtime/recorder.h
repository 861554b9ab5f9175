// Writing to the calling thread's stream. Neither path locks or allocates until a slot is full. At most once
// a millisecond a call takes the slow path, to read the thread's CPU clock.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "host/runtime/gate.h"
#include "host/runtime/thread_state.h"
#include "shared/format/record.h"
#include "shared/platform/cpu_counter.h"

namespace extrae::runtime {

// Before a record that goes on from another thread's, as on a track or at an arrow's head. The processor
// could otherwise read the time while it still waits for the handover, and so before that thread did.
inline void follow_other_threads() { platform::hold_back_cpu_counter(); }

// One API call's records, all with one timestamp. Test it before use: it is false when there is nowhere to
// write. A flush that the call causes is shown after its records.
class Recorder {
 public:
  // For the program's own records; `count` of them are lost if this call interrupted another.
  [[gnu::always_inline]] static Recorder for_content(uint64_t count) {
    return {Need::kOpenGate, count, this_call()};
  }
  // For the end of what began while recording. A pause does not stop it.
  [[gnu::always_inline]] static Recorder for_closing(uint64_t count = 1) {
    return {Need::kStarted, count, this_call()};
  }
  // For records that say where later ones belong. A pause does not stop them.
  [[gnu::always_inline]] static Recorder for_control() {
    follow_other_threads();
    return {Need::kStarted, 0, this_call()};
  }
  // For records with earlier times. They could not follow a reading of the CPU clock, so none is taken.
  [[gnu::always_inline]] static Recorder for_past(bool is_closing, uint64_t count) {
    return {is_closing ? Need::kStarted : Need::kOpenGate, count, this_call(), false};
  }
  // For the end of a run. It calls no callback, and gives a row to a thread that has none only if the
  // process's usage is to be read.
  [[gnu::always_inline]] static Recorder if_bound() { return {Need::kBound, 0, this_call()}; }
  // For a timer's handler: calls no callback, and counts no loss.
  [[gnu::always_inline]] static Recorder for_sample() { return {Need::kSample, 0, this_call()}; }

  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  explicit operator bool() const { return stream_ != nullptr; }
  // 0 when false.
  uint64_t ticks() const { return ticks_; }

  void event(uint32_t type, uint64_t value) {
    if (!stream_->chunk.try_event(ticks_ - stream_->chunk.correction(), type, value)) [[unlikely]] {
      event_slowly(type, value);
    }
  }
  void record(format::Tag tag, uint32_t operand, std::span<const std::byte> rest = {},
              std::string_view text = {});
  void past_region(uint32_t region, uint64_t entered) {
    record_at(entered, format::Tag::kEnter, region);
    record(format::Tag::kLeave, region);
    if (ticks_ >= stream_->chunk.deadline()) take_readings();
  }
  // Gives this call's records an earlier time.
  void backdate(uint64_t monotonic_ns) { ticks_ = thread_.recording->ticks_at(monotonic_ns); }
  void flush();
  // The reading comes after this call's records.
  void ask_for_usage() { wants_usage_ = thread_.recording->reads_usage(); }
  ThreadState& thread() const { return thread_; }

 private:
  enum class Need : uint8_t { kOpenGate, kStarted, kBound, kSample };
  Recorder(Need need, uint64_t content_count, CallFrame call, bool is_now = true);

  // That of the function into which it is inlined.
  [[gnu::always_inline]] static CallFrame this_call() {
    return {__builtin_dwarf_cfa(), __builtin_return_address(0)};
  }

  void event_slowly(uint32_t type, uint64_t value);
  void record_at(uint64_t ticks, format::Tag tag, uint32_t operand, std::span<const std::byte> rest = {},
                 std::string_view text = {});
  void rotate(uint64_t ticks, Recording::Cause cause);
  void write_through();
  void follow_row(uint32_t row);
  void check_clock();
  void take_readings();
  void record_usage(bool is_start);
  void mark_overhead(format::Overhead activity, uint64_t begin, uint64_t end);

  ThreadState& thread_;
  Stream* stream_ = nullptr;
  bool holds_thread_ = false;
  bool wants_usage_ = false;
  uint64_t ticks_ = 0;
  uint64_t flush_began_ = 0;
  uint64_t flush_ended_ = 0;
};

void record_event_slowly(uint32_t type, uint64_t value);

// The fast path: write(thread) if the thread is ready for it. False if nothing was recorded.
template <bool NeedsName, typename Write>
[[gnu::always_inline]] inline bool try_on_thread(uint32_t gate, Write write) {
  ThreadState* thread = address_of_this_thread();
  asm("" : "+r"(thread));  // or the compiler looks the address up again rather than keep it
  if (thread->fast_key != gate || (NeedsName && !thread->has_given_name)) [[unlikely]] {
    return false;
  }
  // The fences only keep the compiler from moving the record outside the mark that a handler looks for.
  thread->fast_key = kBusy;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  const bool is_done = write(*thread);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread->fast_key = gate;
  return is_done;
}

template <bool NeedsName, typename Write>
[[gnu::always_inline]] inline bool try_record(uint32_t gate, Write write) {
  return try_on_thread<NeedsName>(
      gate, [&](ThreadState& thread) __attribute__((always_inline)) { return write(thread.stream->chunk); });
}

template <bool NeedsName>
[[gnu::always_inline]] inline bool try_event(uint32_t gate, uint32_t type, uint64_t value) {
  return try_record<NeedsName>(gate, [=](format::ChunkBuilder& chunk) {
    return chunk.try_event_now(platform::read_cpu_counter, type, value);
  });
}

template <bool NeedsName>
[[gnu::always_inline]] inline bool try_events(uint32_t gate, size_t count, const uint32_t* types,
                                              const unsigned long long* values) {
  return try_record<NeedsName>(gate, [=](format::ChunkBuilder& chunk) {
    return chunk.try_events(platform::read_cpu_counter(), count, types, values);
  });
}

[[gnu::always_inline]] inline void record_event(uint32_t type, uint64_t value) {
  const uint32_t gate = read_gate();
  if (gate == kClosed) return;
  if (!try_event<false>(gate, type, value)) [[unlikely]] {
    record_event_slowly(type, value);
  }
}

// For bindings whose threads have names of their own; see extrae/interface.h.
bool thread_needs_name();
void record_event_of_named_thread(void* context, void (*name_thread)(void*), uint32_t type,
                                  unsigned long long value);

// These take effect even while tracing is off, so that they hold once it starts.
void select_row(uint32_t row);
uint32_t selected_row();  // 0 if none
void resume_virtual_thread(uint64_t id);
void suspend_virtual_thread();

void name_this_thread(std::string_view name);

}  // namespace extrae::runtime
