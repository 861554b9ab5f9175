#include "shared/platform/c_library.h"

namespace extrae::platform {

[[gnu::weak, gnu::visibility("default")]] extern r_debug* state_for_debuggers __asm__("_dl_debug_addr");

const r_debug* loader_state() { return &state_for_debuggers != nullptr ? state_for_debuggers : nullptr; }

bool loader_unloads() { return false; }

}  // namespace extrae::platform
