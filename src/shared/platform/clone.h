// The clone system call, on two processors without the C library's wrapper. Before glibc 2.24 the wrapper
// overwrites the calling thread's id in the memory that it shares with the child, and ThreadSanitizer takes a
// call of it for a fork and dies. Each header gives:
//   start_clone(start, stack_end, flags, argument)
// The child runs start(argument) and exits with its result. `stack_end` is a multiple of 16, and no flag may
// need a further argument. The result is negative on failure.
#pragma once

#if defined(__x86_64__)
#include "shared/platform/clone_x86_64.h"
#elif defined(__aarch64__)
#include "shared/platform/clone_aarch64.h"
#else
#include "shared/platform/clone_other.h"
#endif
