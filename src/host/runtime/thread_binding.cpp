#include "host/runtime/thread_binding.h"

#include <pthread.h>

#include <cerrno>

#include "extrae/detail/scopes.h"
#include "host/runtime/cpu_clock.h"
#include "host/runtime/definitions.h"
#include "host/runtime/gate.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {

constinit intptr_t fixed_thread_offset = 0;

namespace {

// glibc has room for so many keys in each thread. Setting a later one may call malloc.
constexpr pthread_key_t kKeysWithoutMalloc = 32;

// Guarded by the process lock.
constinit pthread_key_t exit_key{};
constinit bool has_exit_key = false;

// Writes out the thread's stream and lets go of it. A later event binds it again.
void unbind_this_thread(const LockedProcess& process) {
  ThreadState& thread = this_thread;
  if (thread.incarnation != process->incarnation()) {
    // A stream from before a fork is the parent's: it is neither written out nor freed.
    thread.incarnation = process->incarnation();
    thread.stream_id = 0;
  } else if (thread.stream != nullptr) {
    thread.next_sequence = thread.recording->detach(thread.stream);
  }
  thread.stream = nullptr;
  thread.bound_epoch = 0;
  if (thread.fast_key != kBusy) thread.fast_key = kSlowOnly;
}

void on_thread_exit(void* /*unused*/) {
  const LockedProcess process;
  ThreadState& thread = this_thread;
  if (is_this_thread_bound(process)) {
    note_system_thread_name(process);
    if (thread.fast_key == kBusy) thread.stream->chunk.follow_published_records();
    Recording& recording = *thread.recording;
    const uint64_t now = recording.clock().now();
    const auto add = [&](format::Tag tag, uint32_t operand, std::span<const std::byte> rest) {
      while (!thread.stream->chunk.add(now, tag, operand, rest))
        recording.rotate(*thread.stream, now, thread.context, Recording::Cause::kAsked);
    };
    if (const uint64_t cpu_ns = recording.reads_cpu_time() ? thread_cpu_ns() : 0)
      add(format::Tag::kCpuClock, recording.ticks_per_ms(), format::bytes_of(cpu_ns));
    add(format::Tag::kThreadEnd, 0, {});
  }
  thread.has_ended = true;
  unbind_this_thread(process);
  process->enforce_size_limit();
}

bool attach(ThreadState& thread, const LockedProcess& process, Recording& recording, uint64_t ticks) {
  if (thread.stream_id == 0) thread.stream_id = process->new_stream_id();
  if (thread.recording_number != process->recording_number()) {
    thread.next_sequence = 0;
    thread.has_given_name = false;
  }
  thread.recording_number = process->recording_number();
  thread.recording = &recording;
  if (EXTRAE_IS_RECORDED_(thread.innermost_call)) thread.innermost_call = 0;
  thread.stream = recording.attach(thread.stream_id, thread.next_sequence, ticks, thread.context);
  if (thread.stream == nullptr) {
    platform::warn_of_error("cannot allocate", "a thread's buffer", ENOMEM, "its events are counted as lost");
    recording.count_lost(1);
    return false;
  }
  // Without a key the stream is simply kept until the recording ends.
  watch_thread_exits(process);
  if (has_exit_key && exit_key < kKeysWithoutMalloc) pthread_setspecific(exit_key, &thread);
  note_system_thread_name(process);
  return true;
}

}  // namespace

bool is_this_thread_bound(const LockedProcess& process) {
  const ThreadState& thread = this_thread;
  return thread.stream != nullptr && thread.incarnation == process->incarnation() &&
         thread.recording == process->recording_if_open();
}

const Stream* stream_of_this_thread(const LockedProcess& process) {
  return is_this_thread_bound(process) ? this_thread.stream : nullptr;
}

bool bind_this_thread(uint64_t& opening_began) {
  const LockedProcess process;
  ThreadState& thread = this_thread;
  if (read_epoch() == kClosed) return false;
  if (!is_this_thread_bound(process)) {
    unbind_this_thread(process);
    const bool must_open = process->recording_if_open() == nullptr;
    const uint64_t began = process->clock().now();
    Recording* recording = process->recording();
    if (recording == nullptr || !attach(thread, process, *recording, began)) return false;
    if (must_open) opening_began = began;
  }
  // A bounded recording may come to begin with this epoch, and then needs a reading of the CPU clock in it.
  thread.stream->chunk.set_deadline(0);
  thread.bound_epoch = read_epoch();
  return true;
}

void watch_exit_with_late_key(bool may_allocate) {
  if (exit_key < kKeysWithoutMalloc) return;
  const platform::HostGuard guard;
  // Not under the lock, for which a sample that has interrupted malloc may be waiting.
  if (may_allocate) pthread_setspecific(exit_key, &this_thread);
  const LockedProcess process;
  if (!is_this_thread_bound(process)) return;
  const bool is_watched = pthread_getspecific(exit_key) != nullptr;
  this_thread.stream->unwatched_thread = is_watched ? 0 : platform::this_thread_id();
  if (!is_watched) this_thread.recording->release_streams_of_ended_threads();
}

void watch_thread_exits(const LockedProcess& /*proof_of_lock*/) {
  has_exit_key = has_exit_key || pthread_key_create(&exit_key, on_thread_exit) == 0;
}

void stop_watching_thread_exits(const LockedProcess& /*proof_of_lock*/) {
  if (has_exit_key) pthread_key_delete(exit_key);
  has_exit_key = false;
}

void note_system_thread_name(const LockedProcess& process) {
  const ThreadState& thread = this_thread;
  if (thread.has_given_name || !is_this_thread_bound(process)) return;
  const platform::ThreadName name = platform::this_thread_name();
  if (!process->is_default_name(name)) define_thread_name(process, *thread.stream, name);
}

}  // namespace extrae::runtime
