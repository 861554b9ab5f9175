// Finds the moment at which exit() begins, before it has destroyed anything. The C library has no hook for
// that, so three cover it between them: a thread-local destructor of the main thread, a wrapper of exit for
// the other threads, and an exit handler for a runtime that was loaded too late to wrap anything.
// Where the C library has no such destructors, a wrapper of main takes the place of the first.
#pragma once

namespace extrae::runtime {

// They came with glibc 2.18, and musl has none.
bool has_thread_destructors();

// For the wrappers.
void before_exit_call();

}  // namespace extrae::runtime
