#include "shared/platform/c_library.h"

namespace extrae::platform {

// ThreadSanitizer takes any call by the usual name for a fork, and then dies.
[[gnu::visibility("default")]] int bare_clone(int (*start)(void*), void* stack, int flags, void* argument,
                                              ...) __asm__("__clone");
[[gnu::weak, gnu::visibility("default")]] extern r_debug state_for_debuggers __asm__("_r_debug");

pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument) {
  return bare_clone(start, stack_end, flags, argument, nullptr, nullptr, nullptr);
}

const r_debug* loader_state() { return &state_for_debuggers; }

bool loader_unloads() { return true; }

}  // namespace extrae::platform
