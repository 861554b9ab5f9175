// Whose row the running Python code records on: its asyncio task's, or else its thread's. The GIL guards all
// state of this extension.
#pragma once

#include "arguments.h"

namespace extrae::python {

// Set when the module is imported.
inline constinit const extrae_interface_t* runtime = nullptr;

inline bool is_closed() { return __atomic_load_n(runtime->gate, __ATOMIC_RELAXED) == EXTRAE_GATE_CLOSED; }

// Takes the functions of extrae._rows: one that names the thread, and one that gives the task's track.
PyObject* set_row_functions(PyObject* module, Arguments functions);

// These run Python code, and return false if it was interrupted, as by KeyboardInterrupt.
bool name_thread_if_new();
// Names the row too. The track is 0 outside a task.
bool find_here(extrae_place_t& place);

}  // namespace extrae::python
