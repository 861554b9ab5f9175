// Finds the moment at which exit() begins, before it has destroyed anything. The C library has no hook for
// that, so three cover it between them: a thread-local destructor of the main thread, a wrapper of exit for
// the other threads, and an exit handler for a runtime that was loaded too late to wrap anything.
#pragma once

namespace extrae::runtime {

// For the wrapper.
void before_exit_call();

}  // namespace extrae::runtime
