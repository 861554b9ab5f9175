// glibc's longjmp runs the cleanup handlers of call_or_abandon in the frames that it leaves. musl's would
// keep them in its list, and call into those dead frames when the thread ends.
#include <csetjmp>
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

__ptcb* innermost_cleanup() {
  __ptcb probe{};
  _pthread_cleanup_push(&probe, [](void* /*unused*/) {}, nullptr);
  _pthread_cleanup_pop(&probe, 0);
  return probe.__next;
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
void abandon_calls(const __jmp_buf_tag* target) {
  for (__ptcb* cleanup = innermost_cleanup();
       cleanup != nullptr && is_left(address_of(cleanup), target->__jb[kStackWord]);
       cleanup = innermost_cleanup()) {
    _pthread_cleanup_pop(cleanup, cleanup->__x == cleanup ? 1 : 0);
  }
}

}  // namespace

#define EXTRAE_JUMP(name)                                          \
  EXTRAE_INTERPOSE(void, name, __jmp_buf_tag* target, int value) { \
    abandon_calls(target);                                         \
    EXTRAE_NEXT(name)(target, value);                              \
  }

EXTRAE_JUMP(longjmp)
EXTRAE_JUMP(_longjmp)  // NOLINT(bugprone-reserved-identifier): the name is the C library's
EXTRAE_JUMP(siglongjmp)

}  // namespace extrae::modules
