/* The C API: an independent implementation of the user API of BSC Extrae.
 *
 * Every function may be called from any thread at any time, also while tracing is off and in the child of
 * a fork. None exits, aborts, writes to stdout or changes errno. Functions marked "signal-safe" may be
 * called from a signal handler; if the handler interrupted another call, the record is counted as lost.
 */
#ifndef EXTRAE_SDK_EXTRAE_H
#define EXTRAE_SDK_EXTRAE_H

#include "attributes.h"
#include "tracer.h"
#include "types.h"
#include "version.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Lifecycle ---- */

/* Starts tracing if the environment asks for it. Optional: tracing also starts when the library loads. */
EXTRAE_API void Extrae_init(void);
/* Stops tracing, closes the raw files and writes EXTRAE_OUTPUT. Optional: it also runs at exit. */
EXTRAE_API void Extrae_fini(void);
EXTRAE_API extrae_init_type_t Extrae_is_initialized(void);
/* Writes out the calling thread's buffer. Events survive the death of the process without it. */
EXTRAE_API void Extrae_flush(void);
/* Pause and resume recording in the whole process. They do not nest. */
EXTRAE_API void Extrae_shutdown(void);
EXTRAE_API void Extrae_restart(void);
/* Replaces the mask of EXTRAE_*_OPTION bits. It governs automatic instrumentation, never user events. */
EXTRAE_API void Extrae_set_options(int options);
/* The release of Extrae whose API this is. Null pointers are skipped. */
EXTRAE_API void Extrae_get_version(unsigned* major, unsigned* minor, unsigned* revision);

/* ---- Events (signal-safe) ---- */

/* From now on `type` has `value` on the calling thread. By convention 0 means "ended". */
EXTRAE_API EXTRAE_HOT_ void Extrae_event(extrae_type_t type, extrae_value_t value);
/* Several events with one timestamp, in the order given. */
EXTRAE_API EXTRAE_HOT_ void Extrae_nevent(unsigned count, const extrae_type_t* types,
                                          const extrae_value_t* values);
/* Events, then a user function's entry or exit, then message ends, with one timestamp. */
EXTRAE_API void Extrae_emit_CombinedEvents(const extrae_combined_events_t* events);
EXTRAE_API void Extrae_init_CombinedEvents(extrae_combined_events_t* events);
EXTRAE_API void Extrae_init_UserCommunication(extrae_user_communication_t* communication);

/* ---- Labels ---- */

/* Names a type and `*count` of its values, before or after their use. A repeat adds the new values; the
 * first text given for a type or value wins. The arrays may be null when `*count` is 0. */
EXTRAE_API void Extrae_define_event_type(const extrae_type_t* type, const char* name, const unsigned* count,
                                         const extrae_value_t* values,
#ifdef __cplusplus
                                         const char* const* labels
#else
                                         /* An array of `char*` or of `const char*`: C has no other type
                                          * that both convert to. */
                                         const void* labels
#endif
);

/* ---- Tasks and threads ---- */

/* Give this process's task id (from 0) and the number of tasks. They are called at the next event, and at
 * init, flush and fini. */
EXTRAE_API void Extrae_set_taskid_function(unsigned (*task_id)(void));
EXTRAE_API void Extrae_set_numtasks_function(unsigned (*task_count)(void));
/* Called once, by Extrae_init. It should return at the same moment in all tasks. */
EXTRAE_API void Extrae_set_barrier_tasks_function(void (*barrier)(void));
/* Called at each event to choose the calling thread's row (from 0). Null removes it. */
EXTRAE_API void Extrae_set_threadid_function(unsigned (*thread_id)(void));
/* Accepted and not needed: rows and buffers are made on demand. */
EXTRAE_API void Extrae_set_numthreads_function(unsigned (*thread_count)(void));
EXTRAE_API void Extrae_change_num_threads(unsigned count);
EXTRAE_API void Extrae_set_num_tentative_threads(int count);
/* Gives the calling thread a row now, rather than at its first event. */
EXTRAE_API void Extrae_notify_new_pthread(void);
/* Names a row of this task (from 0). Spaces become underscores, as in Extrae. */
EXTRAE_API void Extrae_set_thread_name(unsigned thread, const char* name);

/* ---- Virtual threads: timelines of a task that move between threads ---- */

/* The calling thread now works for virtual thread `id`, in place of any other. Signal-safe. */
EXTRAE_API void Extrae_resume_virtual_thread(unsigned id);
EXTRAE_API void Extrae_suspend_virtual_thread(void);
/* Values of `type` form a stack that follows its virtual thread: non-zero pushes and 0 pops. */
EXTRAE_API void Extrae_register_stacked_type(extrae_type_t type);

/* ---- Code locations ---- */

/* Values of the two types are code addresses, shown as a function and as a source line. Symbols name those in
 * the program and in the caller's library, and with Extrae_emit_CombinedEvents those in any library. */
EXTRAE_API void Extrae_register_codelocation_type(extrae_type_t function_type, extrae_type_t line_type,
                                                  const char* function_label, const char* line_label);
/* Names an address, which may be made up. */
EXTRAE_API void Extrae_register_function_address(const void* address, const char* function,
                                                 const char* module, unsigned line);
/* Enters the function at `address`, or leaves with null. `type` is 60000019 (user) or 60000018 (OpenMP). */
EXTRAE_API void Extrae_function_from_address(extrae_type_t type, const void* address);
/* Enters (non-zero) or leaves the calling function. Returns the address recorded, or 0 on leaving. */
EXTRAE_API unsigned long long Extrae_user_function(unsigned enter);
/* The same for the function `level` frames further up. */
EXTRAE_API unsigned long long Extrae_user_function_at_level(unsigned enter, unsigned level);

/* ---- Counters (docs/counters.md) and burst mode. Without counters, the events are still
 * recorded. A thread's first reading and a change of set allocate, so they are not signal-safe. ---- */

EXTRAE_API void Extrae_eventandcounters(extrae_type_t type, extrae_value_t value);
EXTRAE_API void Extrae_neventandcounters(unsigned count, const extrae_type_t* types,
                                         const extrae_value_t* values);
EXTRAE_API void Extrae_counters(void);
EXTRAE_API void Extrae_next_hwc_set(void);
EXTRAE_API void Extrae_previous_hwc_set(void);
EXTRAE_API void Extrae_tracing_mode(unsigned long long burst_threshold);

#ifdef __cplusplus
}
#endif

#endif
