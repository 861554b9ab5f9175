#include <sched.h>

#include "shared/platform/c_library.h"

namespace extrae::platform {

[[gnu::weak, gnu::visibility("default")]] extern r_debug* state_for_debuggers __asm__("_dl_debug_addr");

pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument) {
  return clone(start, stack_end, flags, argument, nullptr, nullptr, nullptr);
}

const r_debug* loader_state() { return &state_for_debuggers != nullptr ? state_for_debuggers : nullptr; }

bool loader_unloads() { return false; }

}  // namespace extrae::platform
