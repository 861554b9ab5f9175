// For modules that take over functions of the C library.
#pragma once

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <utility>

#include "host/modules/support/batch.h"
#include "host/modules/support/c_library.h"
#include "host/modules/support/thread_stacks.h"
#include "host/modules/support/thread_storage.h"
#include "host/modules/support/untraced.h"

// Defines the symbol under another C++ name, so that whatever the system's headers do to `name` is no matter.
// It has C linkage only so that linters see that it is exported.
#define EXTRAE_INTERPOSE(result, name, ...)                                                   \
  extern "C" [[gnu::visibility("default")]] result traced_##name(__VA_ARGS__) __asm__(#name); \
  result traced_##name(__VA_ARGS__)

// Takes the parentheses off a list of parameters.
#define EXTRAE_UNPACK(...) __VA_ARGS__

// The function that ours hides.
#define EXTRAE_NEXT(name) ::extrae::modules::Next<#name, decltype(traced_##name)>::get()

namespace extrae::modules {

EXTRAE_PREALLOCATED inline constinit thread_local bool is_in_module = false;
EXTRAE_PREALLOCATED inline constinit thread_local bool is_resolving = false;

// Around a module's own work: what that calls is not recorded, and errno is kept.
class OwnWork {
 public:
  OwnWork() : saved_errno_(errno), was_inside_(std::exchange(is_in_module, true)) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~OwnWork() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    is_in_module = was_inside_;
    errno = saved_errno_;
  }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;

  bool is_programs_call() const { return !was_inside_ && runtime().must_pass_through() == 0; }

 private:
  int saved_errno_;
  bool was_inside_;
};

// False also before the runtime has started up, when the C library itself may not be ready, and on a
// thread whose stack is too small.
inline bool may_be_recording() { return read_gate() > EXTRAE_GATE_CLOSED && has_stack_to_record(); }

template <size_t Size>
struct SymbolName {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays,google-explicit-constructor): it takes a string literal
  constexpr SymbolName(const char (&name)[Size]) { std::copy_n(name, Size, text.begin()); }
  std::array<char, Size> text{};
};

// Null for a call that dlsym itself makes, and for a function that this C library lacks.
inline void* find_next(const char* name) {
  if (std::exchange(is_resolving, true)) return nullptr;
  const OwnWork own;
  void* found = find_next_definition(name);
  if (found == nullptr) forget_loader_error();
  is_resolving = false;
  return found;
}

template <SymbolName Name, typename Function>
class Next {
 public:
  // `prepare` runs before the search.
  static Function* get(void (*prepare)() = [] {}) {
    static_cast<void>(&is_found_at_load);
    void* known = address.load(std::memory_order_relaxed);
    if (known == nullptr) [[unlikely]] {
      prepare();
      known = find_next(Name.text.data());
      if (known != nullptr) address.store(known, std::memory_order_relaxed);
    }
    return reinterpret_cast<Function*>(known);
  }

 private:
  // A miss allocates.
  static bool find_at_load() {
    runtime().call_untraced([] { get(); });
    return address.load(std::memory_order_relaxed) != nullptr;
  }

  static inline constinit std::atomic<void*> address{nullptr};
  // The first call may come from a signal handler, where dlsym is not safe.
  static inline const bool is_found_at_load = find_at_load();
};

// Room for the C library's record of a cleanup handler.
using Cleanup = std::array<void*, 4>;
[[gnu::visibility("default")]] void push_cleanup(Cleanup* cleanup, void (*handler)(void*),
                                                 void* context) __asm__("_pthread_cleanup_push");
[[gnu::visibility("default")]] void pop_cleanup(Cleanup* cleanup,
                                                int runs_handler) __asm__("_pthread_cleanup_pop");

// Returns call(). If the thread leaves that by cancellation, pthread_exit or longjmp, runs abandon().
template <typename Call, typename Abandon>
auto call_or_abandon(Call call, Abandon abandon) {
  // jumps_musl.cpp knows these handlers by their context, which is the address of their record.
  struct Context {
    Cleanup cleanup;
    Abandon* abandon;
  } context{{}, &abandon};
  push_cleanup(&context.cleanup, [](void* own) { (*static_cast<Context*>(own)->abandon)(); }, &context);
  const auto result = call();
  pop_cleanup(&context.cleanup, 0);
  return result;
}

// Ends a call whose start was recorded.
template <size_t Words>
void write_end(const Batch<Words>& batch, unsigned flags = 0) {
  const OwnWork own;
  batch.write(flags | EXTRAE_CLOSING);
}

}  // namespace extrae::modules
