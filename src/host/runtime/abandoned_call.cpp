#include "host/runtime/abandoned_call.h"

#include <csignal>
#include <functional>

#include "host/runtime/identity.h"
#include "host/runtime/process.h"
#include "host/runtime/thread_binding.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/iteration.h"

namespace extrae::runtime {
namespace {

struct StackWalk {
  bool has_found_wanted = false;
  bool has_found_signal = false;
  bool is_whole = false;  // it stops early at code that has no unwind tables, such as a JIT's
};

StackWalk walk_stack(CallFrame wanted) {
  StackWalk walk;
  platform::search_frames([&](_Unwind_Context* context) {
    int was_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    walk.has_found_signal = was_interrupted != 0;
    walk.has_found_wanted = _Unwind_GetCFA(context) == reinterpret_cast<uintptr_t>(wanted.address) &&
                            address == reinterpret_cast<uintptr_t>(wanted.return_address);
    walk.is_whole = address == 0;
    return walk.has_found_signal || walk.has_found_wanted;
  });
  return walk;
}

// Such a stack may be too small for the unwinder.
bool is_on_signal_stack() {
  stack_t stack{};
  return sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) != 0;
}

// A signal is blocked while its handler runs, unless the handler was installed with SA_NODEFER.
bool mask_allows_a_handler() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0) continue;
    const bool has_handler = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    if ((action.sa_flags & SA_NODEFER) != 0 || (has_handler && sigismember(&blocked, number) == 1))
      return true;
  }
  return false;
}

// Whether the thread may be in a signal handler, or in something that the function of `frame` has called.
bool may_be_nested(CallFrame frame) {
  const platform::QuietSection quiet;
  if (is_on_signal_stack()) return true;
  const StackWalk walk = walk_stack(frame);
  if (walk.has_found_signal || walk.has_found_wanted) return true;
  // ThreadSanitizer runs handlers from its own atomic operations, with no signal frame.
  if (walk.is_whole && !platform::kIsInstrumented) return false;
  // In the middle of its records, a call runs only the callback that chooses rows, and modules' hooks.
  const bool calls_back = row_callback.load(std::memory_order_relaxed) != nullptr || this_thread.is_untraced;
  return (calls_back && std::greater<>()(frame.address, &walk)) || mask_allows_a_handler();
}

}  // namespace

bool may_be_in_signal_handler() { return may_be_nested({}); }

bool release_abandoned_call(const void* own_frame) {
  ThreadState& thread = this_thread;
  // A frame in the very place of the marking call's has replaced it.
  const CallFrame marker = thread.recording_call.address == own_frame ? CallFrame() : thread.recording_call;
  if (platform::is_in_quiet_section() || may_be_nested(marker)) return false;
  const LockedProcess process;
  if (is_this_thread_bound(process)) thread.stream->chunk.follow_published_records();
  thread.recording_call = {};
  thread.is_untraced = false;
  thread.fast_key = kSlowOnly;
  return true;
}

}  // namespace extrae::runtime
