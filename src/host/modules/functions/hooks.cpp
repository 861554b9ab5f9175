// What code compiled with -finstrument-functions calls at each entry and exit.
#include <pthread.h>

#include <csignal>

#include "host/modules/functions/frames.h"
#include "host/modules/functions/options.h"
#include "host/modules/support/interposer.h"
#include "host/modules/support/runtime.h"
#include "host/modules/support/thread_storage.h"
#include "host/modules/support/untraced.h"

namespace extrae::functions {
namespace {

enum class Activity : uint8_t {
  kNone,
  kRecording,  // another hook now comes from a signal handler
  kDeciding,   // or from an instrumented allocator that we called
};

struct Thread {
  Frame* frames = nullptr;
  size_t depth = 0;
  size_t capacity = 0;
  Activity activity = Activity::kNone;
};

// A descriptor would cost a tenth of a call. These few bytes fit the reserve that the loader keeps for
// dlopen.
EXTRAE_PREALLOCATED constinit thread_local Thread this_thread;
constinit pthread_once_t process_hooks = PTHREAD_ONCE_INIT;
constinit pthread_key_t exit_key{};

class ActivityScope {
 public:
  ActivityScope(Thread& thread, Activity activity) : thread_(thread), before_(thread.activity) {
    thread.activity = activity;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~ActivityScope() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    thread_.activity = before_;
  }
  ActivityScope(const ActivityScope&) = delete;
  ActivityScope& operator=(const ActivityScope&) = delete;

 private:
  Thread& thread_;
  Activity before_;
};

[[gnu::always_inline]] inline bool record(uintptr_t function, unsigned flags) {
  return options.write_function(function, flags) != 0;
}

[[gnu::always_inline]] inline void pop_to(Thread& thread, size_t depth) {
  while (thread.depth > depth) {
    if (thread.frames[--thread.depth].is_recorded) record(0, EXTRAE_CLOSING);
  }
}

// After pthread_exit or a cancellation, calls may still be open.
void end_thread(void* /*value*/) {
  Thread& thread = this_thread;
  const ActivityScope scope(thread, Activity::kDeciding);
  pop_to(thread, 0);
  platform::free_pages(thread.frames, thread.capacity * sizeof(Frame));
  thread.frames = nullptr;
  thread.capacity = 0;
}

// The entries of its calls are in the parent's trace.
void begin_child() {
  LockedArena::reset_in_child();
  for (Frame& frame : std::span(this_thread.frames, this_thread.depth)) frame.is_recorded = false;
}

[[gnu::noinline]] bool make_room(Thread& thread) {
  const ActivityScope scope(thread, Activity::kDeciding);
  const platform::QuietSection quiet;
  pthread_once(&process_hooks, [] {
    pthread_key_create(&exit_key, end_thread);
    modules::call_in_forked_child(begin_child);
  });
  if (!options.is_read.load(std::memory_order_acquire)) modules::call_untraced(read_options);
  const size_t capacity = std::max<size_t>(1024, 2 * thread.capacity);
  auto* frames = static_cast<Frame*>(platform::allocate_pages(capacity * sizeof(Frame)));
  if (frames == nullptr) {
    modules::runtime().warn("there is no memory to follow functions, so some calls are left out");
    return false;
  }
  std::copy_n(thread.frames, thread.depth, frames);
  if (thread.frames != nullptr) platform::free_pages(thread.frames, thread.capacity * sizeof(Frame));
  thread.frames = frames;
  thread.capacity = capacity;
  pthread_setspecific(exit_key, &thread);
  return true;
}

[[gnu::noinline]] void close_abandoned_calls(Thread& thread, const Frame& entered) {
  const size_t alive = count_alive({thread.frames, thread.depth}, entered);
  if (alive == thread.depth) return;
  stack_t signal_stack{};
  if (sigaltstack(nullptr, &signal_stack) == 0 && (signal_stack.ss_flags & SS_ONSTACK) != 0) return;
  pop_to(thread, alive);
}

bool is_on_path(const CallRule& rule, std::span<const Frame> callers) {
  const rules::Pattern* name = rule.patterns->next;
  for (; name != nullptr && !callers.empty();
       name = name->next, callers = callers.first(callers.size() - 1)) {
    // A caller from before this session's rules has no decision.
    const Decision* caller = callers.back().decision;
    if (caller == nullptr || !is_called(caller->names, name->text)) return false;
  }
  return name == nullptr && callers.empty();
}

// Applies VampirTrace's rules to one call, and counts it.
[[gnu::noinline]] bool is_allowed(Frame& frame, std::span<const Frame> callers) {
  for (CountedRule* counted = frame.decision->counted_rules; counted != nullptr; counted = counted->next) {
    const CallRule& rule = *counted->rule;
    if (rule.subject == CallRule::Subject::kPath && !is_on_path(rule, callers)) continue;
    const auto is_within_limit = [&] {
      std::atomic<int64_t>& calls = counted->calls;
      if (rule.limit == CallRule::kNoLimit) return true;
      return calls.load(std::memory_order_relaxed) < rule.limit &&
             (!modules::is_gate_open() || calls.fetch_add(1) < rule.limit);
    };
    const bool passes =
        callers.size() + 1 >= rule.least_depth && callers.size() < rule.most_depth && is_within_limit();
    frame.drops_callees = !passes && rule.drops_callees;
    return passes;
  }
  return true;
}

[[gnu::noinline]] const Decision* decide_now(Thread& thread, uintptr_t function) {
  const ActivityScope scope(thread, Activity::kDeciding);
  const Decision* decision = nullptr;
  modules::call_untraced([&] { decision = decide(function, options.rules); });
  return decision;
}

// For a thread with an activity. A signal handler that interrupted it may have left by longjmp.
[[gnu::noinline]] bool end_abandoned_activity(Thread& thread) {
  const extrae_interface_t& runtime = modules::runtime();
  if (thread.activity != Activity::kRecording || runtime.must_pass_through() != 0 ||
      runtime.may_be_in_signal_handler() != 0)
    return false;
  thread.activity = Activity::kNone;
  return true;
}

[[gnu::noinline]] void report_interruption(Thread& thread) {
  if (thread.activity != Activity::kRecording || !modules::is_gate_open()) return;
  const ActivityScope scope(thread, Activity::kDeciding);
  modules::runtime().warn(
      "functions of a signal handler are left out where it interrupted the recording of another");
}

[[gnu::noinline]] void enter_in_general(uintptr_t function, uintptr_t call_site, const uintptr_t* stack,
                                        uintptr_t hook_site) {
  Thread& thread = this_thread;
  if (thread.activity != Activity::kNone && !end_abandoned_activity(thread)) [[unlikely]] {
    report_interruption(thread);
    return;
  }
  const ActivityScope scope(thread, Activity::kRecording);
  if (thread.depth == thread.capacity && !make_room(thread)) return;
  if (options.rules.excludes_all) return;
  const Decision* decision = nullptr;
  if (options.is_selective) {
    decision = find_decision(function);
    if (decision == nullptr) decision = decide_now(thread, function);
    if (decision == nullptr || decision->is_invisible) return;
  }

  const Frame entered{function, call_site, stack, hook_site, decision, false, false};
  if (thread.depth > 0) {
    const Frame& outer = thread.frames[thread.depth - 1];
    if (outer.stack == stack || !is_inside(entered, outer)) close_abandoned_calls(thread, Frame(entered));
  }
  const std::span<const Frame> callers(thread.frames, thread.depth);
  Frame& frame = thread.frames[thread.depth++];
  frame = entered;
  if (decision != nullptr) {
    frame.drops_callees = !callers.empty() && callers.back().drops_callees;
    if (frame.drops_callees || (decision->counted_rules != nullptr && !is_allowed(frame, callers)) ||
        !decision->is_included)
      return;
  }
  frame.is_recorded = record(function, 0);
}

[[gnu::noinline]] void leave_in_general(uintptr_t function, const uintptr_t* highest) {
  Thread& thread = this_thread;
  if (options.is_selective && thread.frames[thread.depth - 1].function != function) {
    const Decision* decision = find_decision(function);
    if (decision == nullptr || decision->is_invisible) return;
  }
  const ActivityScope scope(thread, Activity::kRecording);
  pop_to(thread, find_exited({thread.frames, thread.depth}, function, highest));
}

[[gnu::noinline]] void leave_unless_busy(uintptr_t function, const uintptr_t* highest) {
  if (end_abandoned_activity(this_thread)) leave_in_general(function, highest);
}

// For a function that no rule counts, called directly by the innermost open one. False leaves it undone.
[[gnu::always_inline]] inline bool try_enter(uintptr_t function, uintptr_t call_site, const uintptr_t* stack,
                                             uintptr_t hook_site) {
  Thread& thread = this_thread;
  if (thread.activity != Activity::kNone || thread.depth == 0 || thread.depth == thread.capacity)
    return false;
  const Decision* decision = nullptr;
  if (options.is_selective) {
    decision = find_decision(function);
    if (decision != nullptr && decision->is_invisible) return true;
    if (decision == nullptr || decision->counted_rules != nullptr || !decision->is_included) return false;
  }
  const ActivityScope scope(thread, Activity::kRecording);
  Frame* const frame = thread.frames + thread.depth;
  if (frame[-1].drops_callees || !is_called_directly(stack, call_site, frame[-1])) return false;
  *frame = {function, call_site, stack, hook_site, decision, false, false};
  ++thread.depth;
  frame->is_recorded = record(function, 0);
  return true;
}

[[gnu::always_inline]] inline void enter(uintptr_t function, uintptr_t call_site, const uintptr_t* stack,
                                         uintptr_t hook_site) {
  // Once begun, calls are followed through a pause too, so that each exit finds its own entry.
  if (this_thread.capacity == 0 && !(modules::is_gate_open() && modules::has_stack_to_record())) return;
  if (!try_enter(function, call_site, stack, hook_site))
    enter_in_general(function, call_site, stack, hook_site);
}

// False if the innermost open call is another.
[[gnu::always_inline]] inline bool try_pop(uintptr_t function, const uintptr_t* highest, bool& is_recorded) {
  Thread& thread = this_thread;
  const ActivityScope scope(thread, Activity::kRecording);
  const size_t depth = thread.depth - 1;
  const Frame* const top = thread.frames + depth;
  if (top->function != function || (top->stack < highest && (depth == 0 || top[-1].stack <= highest)))
    return false;
  thread.depth = depth;
  is_recorded = top->is_recorded;
  return true;
}

[[gnu::always_inline]] inline void leave(uintptr_t function, const uintptr_t* highest) {
  if (this_thread.depth == 0) return;
  if (this_thread.activity != Activity::kNone) [[unlikely]] {
    leave_unless_busy(function, highest);
    return;
  }
  bool is_recorded = false;
  if (!try_pop(function, highest, is_recorded)) {
    leave_in_general(function, highest);
  } else if (is_recorded) {
    record(0, EXTRAE_CLOSING);
  }
}

uintptr_t as_number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

}  // namespace
}  // namespace extrae::functions

namespace functions = extrae::functions;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compiler's names
extern "C" {

[[gnu::visibility("default")]] void __cyg_profile_func_enter(void* function, void* call_site) {
  functions::enter(functions::as_number(function), functions::as_number(call_site),
                   static_cast<const uintptr_t*>(__builtin_dwarf_cfa()),
                   functions::as_number(__builtin_return_address(0)));
}

[[gnu::visibility("default")]] void __cyg_profile_func_exit(void* function, void* call_site) {
  // A function that jumps here has given up its frame already, and the stack pointer is its caller's.
  const bool is_tail_call = __builtin_return_address(0) == call_site;
  functions::leave(functions::as_number(function),
                   static_cast<const uintptr_t*>(__builtin_dwarf_cfa()) - (is_tail_call ? 1 : 0));
}

// The next library may have other functions at the same addresses.
EXTRAE_INTERPOSE(int, dlclose, void* handle) {
  const int result =
      reinterpret_cast<int (*)(void*)>(extrae::modules::find_next_definition("dlclose"))(handle);
  functions::Thread& thread = functions::this_thread;
  const bool has_decisions =
      functions::options.is_read.load(std::memory_order_acquire) && functions::options.is_selective;
  if (has_decisions && thread.activity == functions::Activity::kNone) {
    const functions::ActivityScope scope(thread, functions::Activity::kDeciding);
    extrae::modules::call_untraced(functions::forget_unloaded_functions);
  }
  return result;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
