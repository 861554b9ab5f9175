// What glibc and musl do differently. CMake chooses the source for the one that the build uses.
#pragma once

#include <link.h>

namespace extrae::platform {

// What the loader keeps for debuggers. A static program may lack it, and then this is null.
const r_debug* loader_state();

// Whether dlclose ever takes a library out of memory.
bool loader_unloads();

}  // namespace extrae::platform
