// The threads of the process, as the watcher finds them. Each C library has a source of its own.
#pragma once

#include <sys/types.h>

namespace extrae::modules::sampling {

// Calls `visit` for the threads but the caller. It may leave out the main thread, and one that is just
// starting or ending. A signal would overflow the stack of a thread that has no room.
void visit_other_threads(void (*visit)(pid_t thread, bool has_room, void* context), void* context);

}  // namespace extrae::modules::sampling
