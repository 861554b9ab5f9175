// What glibc and musl do differently. CMake chooses the source for the one that the build uses.
#pragma once

#include <link.h>
#include <sys/types.h>

namespace extrae::platform {

// As clone, but unseen by sanitizers, and with no flags that need further arguments. -1 on failure.
pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument);

// What the loader keeps for debuggers. A static program may lack it, and then this is null.
const r_debug* loader_state();

// Whether dlclose ever takes a library out of memory.
bool loader_unloads();

}  // namespace extrae::platform
