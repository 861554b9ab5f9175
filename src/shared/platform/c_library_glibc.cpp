#include "shared/platform/c_library.h"

namespace extrae::platform {

[[gnu::weak, gnu::visibility("default")]] extern r_debug state_for_debuggers __asm__("_r_debug");

const r_debug* loader_state() { return &state_for_debuggers; }

bool loader_unloads() { return true; }

}  // namespace extrae::platform
