// Each thread's state, whose first field the macros use.
#include <cstddef>

#include "host/runtime/thread_state.h"

namespace extrae::runtime {

constinit thread_local ThreadState this_thread;

static_assert(offsetof(ThreadState, innermost_call) == 0);
// NOLINTBEGIN(readability-identifier-naming): extrae/detail/scopes.h declares it
extern "C" [[gnu::visibility("default"),
             gnu::alias("_ZN6extrae7runtime11this_threadE")]] __thread uint32_t Extrae_innermost_call_;
// NOLINTEND(readability-identifier-naming)

}  // namespace extrae::runtime
