// Whose row the running Python code records on: its asyncio task's, a coroutine's that has one of its own, or
// else its thread's. The GIL guards all state of this extension.
#pragma once

#include "arguments.h"

namespace extrae::python {

// Set when the module is imported.
inline constinit const extrae_interface_t* runtime = nullptr;

inline bool is_closed(const uint32_t* gate = runtime->gate) {
  return __atomic_load_n(gate, __ATOMIC_RELAXED) == EXTRAE_GATE_CLOSED;
}
// It is true during a pause too.
inline bool has_started() { return !is_closed(runtime->started_gate); }

struct Call;

struct Row {
  PyObject base;
  extrae_track_t track;  // 0 for a thread
  Call* innermost;
  PyObject* name;  // of a track, as bytes
  uint32_t epoch;  // in which the track last gave its name
  // The rest is a thread's.
  Row* coroutine;       // the one that it runs now
  PyObject* last_task;  // a weak reference
  const PyObject* address_of_last_task;
  Row* row_of_last_task;
};

// It changes with each recording, and as a bounded one drops its oldest part, with the names in that.
inline uint32_t read_epoch() { return __atomic_load_n(runtime->started_gate, __ATOMIC_RELAXED); }

inline void name_track_if_new(Row& row) {
  if (const uint32_t epoch = read_epoch(); std::exchange(row.epoch, epoch) != epoch)
    Extrae_name_track(row.track, PyBytes_AsString(row.name));
}

// These run Python code, and return null or false if it was interrupted, as by KeyboardInterrupt.

// The result is borrowed. It lasts at least as long as the thread, the task or the coroutine's step.
Row* find_row();
Row* find_thread();
// Call one of these before a record.
bool name_thread_if_new();
bool name_if_new(Row& row);
// Finds the row and names it.
bool find_here(extrae_place_t& place);

}  // namespace extrae::python
