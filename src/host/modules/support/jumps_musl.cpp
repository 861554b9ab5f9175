// glibc's longjmp runs the cleanup handlers of call_or_abandon in the frames that it leaves. musl's would
// keep them in its list, and call into those dead frames when the thread ends.
#include <csignal>

#include "host/modules/support/interposer.h"

namespace extrae::modules {
namespace {

// Where a jmp_buf has the stack pointer.
#if defined(__x86_64__)
constexpr size_t kStackWord = 6;
#elif defined(__aarch64__)
constexpr size_t kStackWord = 13;
#elif defined(__riscv)
constexpr size_t kStackWord = 12;
#elif defined(__powerpc64__)
constexpr size_t kStackWord = 2;
#endif

uintptr_t address_of(const void* object) { return reinterpret_cast<uintptr_t>(object); }

// The words of a Cleanup.
constexpr size_t kContextWord = 1;
constexpr size_t kOuterWord = 2;

Cleanup* innermost_cleanup() {
  Cleanup probe{};
  push_cleanup(&probe, [](void* /*unused*/) {}, nullptr);
  pop_cleanup(&probe, 0);
  return static_cast<Cleanup*>(probe[kOuterWord]);
}

// Whether a jump to the stack pointer `target` leaves the frame.
bool is_left(uintptr_t frame, uintptr_t target) {
  stack_t signal_stack{};
  if (address_of(&signal_stack) < target && target <= frame) return false;
  const OwnWork own;
  sigaltstack(nullptr, &signal_stack);
  const auto is_on_signal_stack = [&](uintptr_t address) {
    return address - address_of(signal_stack.ss_sp) < signal_stack.ss_size;
  };
  return is_on_signal_stack(frame) == is_on_signal_stack(target) ? frame < target : is_on_signal_stack(frame);
}

// The handlers of others are dropped without running, as they would not have run untraced.
void abandon_calls(const uintptr_t* target) {
  for (Cleanup* cleanup = innermost_cleanup();
       cleanup != nullptr && is_left(address_of(cleanup), target[kStackWord]);
       cleanup = innermost_cleanup()) {
    pop_cleanup(cleanup, (*cleanup)[kContextWord] == cleanup ? 1 : 0);
  }
}

}  // namespace

#define EXTRAE_JUMP(name)                                      \
  EXTRAE_INTERPOSE(void, name, uintptr_t* target, int value) { \
    abandon_calls(target);                                     \
    EXTRAE_NEXT(name)(target, value);                          \
  }

EXTRAE_JUMP(longjmp)
EXTRAE_JUMP(_longjmp)  // NOLINT(bugprone-reserved-identifier): the name is the C library's
EXTRAE_JUMP(siglongjmp)

}  // namespace extrae::modules
