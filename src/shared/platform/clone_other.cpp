#include <sched.h>

#include "shared/platform/clone.h"

namespace extrae::platform {

// glibc's other name for clone, which sanitizers leave alone.
[[gnu::weak, gnu::visibility("default")]] int bare_clone(int (*start)(void*), void* stack, int flags,
                                                         void* argument, ...) noexcept __asm__("__clone");

pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument) {
  return (bare_clone != nullptr ? bare_clone : clone)(start, stack_end, flags, argument, nullptr, nullptr,
                                                      nullptr);
}

}  // namespace extrae::platform
