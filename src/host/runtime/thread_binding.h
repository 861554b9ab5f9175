// Ties threads to the current recording, and unties them when they or it end.
#pragma once

#include <cstdint>

#include "host/runtime/process.h"
#include "host/runtime/thread_state.h"

namespace extrae::runtime {

// Gives the calling thread a stream in the current recording; false when tracing is off. If this call had to
// open the files, `opening_began` is set to the tick when it began to.
bool bind_this_thread(uint64_t& opening_began);
// Call it after that, with no lock. In a process with many pthread keys, learning of a thread's end takes
// malloc. A thread that may not call it keeps its stream until another such thread finds that it has ended.
void watch_exit_with_late_key(bool may_allocate);

// Whether it has a stream in the recording that is open now.
bool is_this_thread_bound(const LockedProcess& process);
// Null unless it is bound.
const Stream* stream_of_this_thread(const LockedProcess& process);

// A plugin that holds the static library may be unloaded, and the callback with it.
void stop_watching_thread_exits(const LockedProcess& process);

// Records the name from pthread_setname_np, unless the thread has none or was given a better one.
void note_system_thread_name(const LockedProcess& process);

// Binding does this too. The earlier, the better: using one of a process's first 32 keys never allocates.
void watch_thread_exits(const LockedProcess& proof_of_lock);

}  // namespace extrae::runtime
