#pragma once

#include <sched.h>
#include <sys/types.h>

namespace extrae::platform {

// glibc's other name for clone, which sanitizers leave alone.
[[gnu::weak, gnu::visibility("default")]] int bare_clone(int (*start)(void*), void* stack, int flags,
                                                         void* argument, ...) noexcept __asm__("__clone");

inline pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument) {
  return (bare_clone != nullptr ? bare_clone : clone)(start, stack_end, flags, argument, nullptr, nullptr,
                                                      nullptr);
}

}  // namespace extrae::platform
