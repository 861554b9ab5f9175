// The clone system call without the C library's wrapper, on the processors that have a source for it. Before
// glibc 2.24 the wrapper overwrites the calling thread's id in the memory that it shares with the child, and
// ThreadSanitizer takes a call of it for a fork and dies.
#pragma once

#include <sys/types.h>

namespace extrae::platform {

// The child runs start(argument) and exits with its result. `stack_end` is a multiple of 16, and no flag may
// need a further argument. Negative on failure.
pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument);

}  // namespace extrae::platform
