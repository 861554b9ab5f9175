// A thread is marked as busy while it records, so that a signal handler or a callback does not write into the
// middle of a record. A handler that leaves by longjmp abandons the call, and the mark would stay for ever.
// The thread's stack tells the two cases apart, at no cost to a call that finds no mark.
#pragma once

namespace extrae::runtime {

// Both are signal-safe.
bool may_be_in_signal_handler();

// For a thread that is marked as busy. If the call that set the mark will never go on, it readies the stream
// for the next and returns true. `own_frame` is that of the function that wants to record, if there is one.
bool release_abandoned_call(const void* own_frame);

}  // namespace extrae::runtime
