// What each thread knows about its own stream.
#pragma once

#include <cstdint>

#include "host/runtime/recording.h"
#include "host/runtime/user_function_stack.h"
#include "shared/format/chunk.h"

namespace extrae::runtime {

// Values of `fast_key` that no gate ever has.
inline constexpr uint32_t kSlowOnly = UINT32_MAX;
inline constexpr uint32_t kBusy = UINT32_MAX - 1;

// Values of `innermost_call` beside EXTRAE_SKIPPED_. The work for `current_span` is nearer than any region:
inline constexpr uint32_t kAtWork = 0x20000000;
// Regions were skipped before the thread had a stream, so none that is open was recorded:
inline constexpr uint32_t kNoneRecorded = 0x10000000;

// One call of a function, as a walk of the stack finds it.
struct CallFrame {
  const void* address = nullptr;  // the canonical frame address
  const void* return_address = nullptr;
};

// Trivial and small: it needs no constructor, and fits the loader's reserve even under dlopen. It holds no
// memory of its own, so a thread that vanishes leaves nothing dangling.
struct ThreadState {
  // The id of the latest scope that is open, or one of the values above, or 0 if none has begun since one
  // ended out of turn. Each plain enter inside it adds 1. It comes first, since programs know it as
  // Extrae_innermost_call_.
  uint32_t innermost_call = 0;
  // Equal to the gate while the fast path may be taken, so one comparison covers a new epoch, a missing
  // stream, and a signal handler that interrupted a call.
  uint32_t fast_key = kSlowOnly;
  uint32_t bound_epoch = 0;
  uint32_t recording_number = 0;
  Stream* stream = nullptr;
  Recording* recording = nullptr;
  format::ThreadContext context;
  CallFrame recording_call;   // the one that has a Recorder, if any
  uint64_t current_span = 0;  // that it works for
  uint32_t incarnation = 0;
  uint32_t stream_id = 0;
  uint32_t next_sequence = 0;
  [[no_unique_address]] UserFunctionStack user_functions;  // the flags fit its padding
  bool has_given_name = false;
  bool is_untraced = false;  // a module is at work, and what it calls is not the program's doing
  bool has_ended = false;    // its exit was recorded
};

// A source that uses it must be listed in extrae_uses_tls(); cmake/BuildSettings.cmake says why.
[[gnu::visibility("hidden")]] extern constinit thread_local ThreadState this_thread;

// Its distance from the thread pointer, if that is known to be the same in all threads; otherwise 0.
[[gnu::visibility("hidden")]] extern constinit intptr_t fixed_thread_offset;

// With a fixed offset this spares the call through the TLS descriptor.
[[gnu::always_inline]] inline ThreadState* address_of_this_thread() {
#if defined(__x86_64__) && !(defined(__clang__) && defined(__GLIBC__))
  if (const intptr_t offset = __atomic_load_n(&fixed_thread_offset, __ATOMIC_RELAXED)) [[likely]] {
    return reinterpret_cast<ThreadState*>(reinterpret_cast<intptr_t>(__builtin_thread_pointer()) + offset);
  }
#endif
  ThreadState* thread = &this_thread;
  asm volatile("" : "+r"(thread));  // or clang makes that call whether it is needed or not
  return thread;
}

}  // namespace extrae::runtime
