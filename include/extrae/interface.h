/* What language bindings and instrumentation modules use of the runtime, beyond the C API.
 *
 * The table only ever grows at its end. Check `size` before using it, so that an older runtime is noticed
 * rather than called through a missing entry. Entries follow the rules at the top of extrae.h.
 */
#ifndef EXTRAE_SDK_INTERFACE_H
#define EXTRAE_SDK_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

#include "attributes.h"
#include "tracer.h"
#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Who holds the run open. It ends when the last front-end that called init calls fini. */
typedef enum extrae_front_end {
  EXTRAE_FRONT_END_C = 0,
  EXTRAE_FRONT_END_JAVA = 1,
  EXTRAE_FRONT_END_PYTHON = 2,
  EXTRAE_FRONT_END_MPI = 3 /* its fini ends the run only if another's has been waiting for it */
} extrae_front_end_t;

/* Flags of write_records. */
#define EXTRAE_CLOSING 1U       /* they end what began while recording, so a pause does not stop them */
#define EXTRAE_WITH_COUNTERS 2U /* add a reading of the counters, if a module gives one */

/* The key for how many nanoseconds a task waited in an executor. */
#define EXTRAE_QUEUED_KEY 2U

#define EXTRAE_CATEGORY_GATES 1001

#define EXTRAE_COUNTER_WORDS 64

typedef struct extrae_counter_hooks {
  /* Encodes the calling thread's reading in up to EXTRAE_COUNTER_WORDS words, and returns how many. It is
   * called inside another call, perhaps from a signal handler, and so cannot record. */
  size_t (*read)(uint64_t* words);
  /* Moves the calling thread to the next set of counters (1) or the previous one (-1). */
  void (*change_set)(int step);
  /* Like read, but it allocates nothing, and so gives nothing on a thread whose counters are not running. */
  size_t (*read_if_running)(uint64_t* words);
  void (*start_thread)(void);
} extrae_counter_hooks_t;

#define EXTRAE_USAGE_EVENTS 16

typedef struct extrae_run_hooks {
  /* A run may have begun or ended, or its settings have changed. No lock is held. */
  void (*follow_run)(void);
  /* Null, or gives up to EXTRAE_USAGE_EVENTS events about the whole process. `is_start` marks the first time
   * in a recording. It is called inside another call, perhaps from a signal handler, on any thread. */
  size_t (*read_usage)(int is_start, extrae_type_t* types, extrae_value_t* values);
} extrae_run_hooks_t;

#define EXTRAE_SAMPLE_WORDS 112

typedef struct extrae_interface {
  size_t size; /* of the table in the runtime that is loaded */

  /* Read it with a relaxed atomic load, to skip preparing arguments while it is EXTRAE_GATE_CLOSED. */
  const uint32_t* gate;

  void (*init)(extrae_front_end_t front_end);
  void (*fini)(extrae_front_end_t front_end);
  int (*get_options)(void);

  /* Setting names in lower case without the prefix ("output"), by index; null past the last. */
  const char* (*setting_name)(unsigned index);
  /* Overrides the environment, for raw files that are not open yet. Call apply_settings afterwards. */
  void (*set_setting)(unsigned index, const char* value);
  /* Starts tracing if the settings now ask for a start at load. */
  void (*apply_settings)(void);

  void (*set_task_id)(unsigned id);
  unsigned (*get_task_id)(void);
  void (*set_task_count)(unsigned count);
  unsigned (*get_task_count)(void);
  /* The calling thread's row, and the name shown for it. */
  void (*set_thread_id)(unsigned id);
  unsigned (*get_thread_id)(void);
  void (*name_this_thread)(const char* name);

  /* Non-zero while tracing, paused or not, until the calling thread has given its name to this recording. */
  int (*thread_needs_name)(void);
  /* Extrae_event, but it first calls name_thread(context) if the thread needs a name. The order of the
   * arguments lets a JNI method jump straight here. */
  void (*event_of_named_thread)(void* context, void (*name_thread)(void* context), extrae_type_t type,
                                extrae_value_t value);

  void (*resume_virtual_thread)(uint64_t id);

  /* Reports a call with unusable arguments: `problem` is printed once, and `records` count as lost. */
  void (*refuse)(const char* problem, uint64_t records);
  /* Prints a line on stderr, once for each text. */
  void (*warn)(const char* problem);

  /* Copies the value in force and a NUL; 4096 bytes are enough. Empty for an unknown name. */
  void (*get_setting)(const char* name, char* value, size_t size);

  /* Non-zero if the settings ask for traces, and there is no `extrae` command beside the library. */
  int (*lacks_command)(void);
  /* Opens that executable file and uses it as the command, so the caller may delete it. */
  void (*adopt_command)(const char* path);

  /* The fast paths alone, for threads that have given a name. They take no lock and make no system call,
   * but their store into the live file can wait for the disk. They return 0 if they recorded nothing, and the
   * caller then makes the ordinary call. try_event and try_leave only keep their places, and always return 0.
   */
  int (*try_event)(extrae_type_t type, extrae_value_t value);
  int (*try_events)(unsigned count /* 1 to 4 */, extrae_type_t type1, extrae_value_t value1,
                    extrae_type_t type2, extrae_value_t value2, extrae_type_t type3, extrae_value_t value3,
                    extrae_type_t type4, extrae_value_t value4);
  int (*try_enter)(extrae_region_t region);
  int (*try_leave)(extrae_region_t region);

  /* A Paraver state for the calling thread, until the matching pop. A pause stops neither. Signal-safe. */
  void (*push_state)(unsigned state);
  void (*pop_state)(void);

  /* Ends the run whoever holds it, as exit does, for a process that is about to leave in another way.
   * Returns 0 if an output could not be written. */
  int (*end_run)(void);

  /* ---- For instrumentation modules. Words are whole records of docs/raw-format.md, with time offsets of 0
   * and events in their two-word form. They are not checked. ---- */

  /* The mask of Extrae_set_options. Read it with a relaxed atomic load. */
  const int* options;
  /* To the calling thread's stream, with one timestamp. Returns it in ticks, or 0 if nothing was recorded.
   * Signal-safe. */
  uint64_t (*write_records)(const uint64_t* words, size_t count, unsigned flags);
  /* To the definition stream. Lasting ones also go into later recordings and forked children, once each. */
  void (*write_definitions)(const uint64_t* words, size_t count, int is_lasting);
  /* A region with fixed numbers in Paraver, during which the thread is in `state` unless that is 0. */
  extrae_region_t (*define_call)(extrae_type_t type, int64_t value, unsigned state, const char* name,
                                 const char* group);
  /* Stores `call_site`, which is the return address of a frame on this stack, and then those above it. */
  size_t (*walk_stack)(const void* call_site, uint64_t* addresses, size_t room);
  /* The hooks must last as long as the process. */
  void (*set_counter_hooks)(const extrae_counter_hooks_t* hooks);

  /* Processes that give the same number are one run, unless they have a run id. */
  void (*join_job)(uint64_t job);
  /* Non-zero if this process is recording, and would write traces at the end of its run. */
  int (*writes_outputs)(void);
  /* Like end_run, for a process whose traces another will write. */
  void (*end_run_without_outputs)(void);
  /* The argument of Extrae_tracing_mode, or all ones before that is called. Read it with a relaxed load. */
  const uint64_t* burst_threshold_ns;
  /* A region that the calling thread has been in from `ticks`, or from its last record if later, until now.
   */
  void (*write_past_region)(extrae_region_t region, uint64_t ticks);
  /* As write_records of a user function and its line, but faster. Address 0 leaves the function.
   * Returns non-zero if it was recorded. */
  uint64_t (*write_function)(uint64_t address, unsigned flags);
  /* The same, for up to four modules. It calls follow_run. */
  void (*add_run_hooks)(const extrae_run_hooks_t* hooks);
  /* Starts the calling thread's counters, if there are any, without recording. */
  void (*start_counters)(void);
  /* Drops the records of modules on this thread meanwhile, so that a module's own calls are not traced. */
  void (*call_untraced)(void (*work)(void));
  /* For a timer's handler: writes the up to EXTRAE_SAMPLE_WORDS words that `encode` gives, and the counters.
   * It calls none of the program's callbacks. Returns 0, and counts no loss, if the thread cannot record now.
   */
  int (*write_sample)(size_t (*encode)(uint64_t* words, void* context), void* context);
  /* Non-zero if a call to the C library that this thread makes now must go unrecorded: it is the runtime's
   * own, it interrupted the runtime, or it tears down a thread whose end is recorded. Signal-safe. */
  int (*must_pass_through)(void);
  /* Non-zero once the program has called Extrae_set_options. */
  int (*has_set_options)(void);
  /* The fast paths alone of the two ends of a call that moves one message. `route` has the partner in its low
   * half and the tag in its high. They return the time in ticks, or 0 to send the caller to write_records. */
  uint64_t (*try_enter_and_send)(extrae_region_t region, uint64_t route, uint64_t size,
                                 uint32_t communicator);
  uint64_t (*try_receive_and_leave)(extrae_region_t region, uint64_t route, uint64_t size,
                                    uint32_t communicator, uint64_t posted);
  /* For a module that gets its records late: `collect` is called, with no lock held, before a run or a
   * session ends. There is room for one. */
  void (*set_collector)(void (*collect)(void));
  /* As write_records with EXTRAE_CLOSING, at an earlier time on CLOCK_MONOTONIC, or at that of the thread's
   * last record if that is later. */
  void (*write_past_records)(const uint64_t* words, size_t count, uint64_t monotonic_ns);
  /* For a Java property that starts with "extrae", in any case: warns if it is no setting. */
  void (*check_property)(const char* property);
  /* Extrae_nevent_at, but a pause does not stop it. It is for both ends of a slice that begins while
   * Extrae_is_recording, so that a pause never parts them. Signal-safe. */
  void (*write_events_at)(const extrae_place_t* place, unsigned count, const extrae_type_t* types,
                          const extrae_value_t* values);
  /* Extrae_define_type for a binding that derives the number itself, from a `full_name` that is not shown.
   * The result differs from `number` if another type has that. */
  extrae_type_t (*define_type_as)(extrae_type_t number, const char* full_name, const char* name);
  /* 0 if the calling thread is surely outside all signal handlers, so that work which one of them had
   * interrupted will never go on. It walks the stack. Signal-safe. */
  int (*may_be_in_signal_handler)(void);
  /* For up to four modules: `count` says how many other threads will run none of the program's code unless
   * the calling thread makes them. An exit need not merge early for their sake. */
  void (*add_idle_threads)(unsigned (*count)(void));
  /* Makes the raw files complete so far, for another process that will write the traces. Recording goes on,
   * and this process writes them again only if it records more. */
  void (*leave_outputs_to_another)(void);
  /* Reads a list of functions, and gives `take` its names in order, as UTF-8 with a newline after each. If
   * the file has a mistake, it warns and does not call `take`. */
  void (*read_function_list)(const char* path, void (*take)(const char* names, void* context), void* context);
  /* Extrae_begin_scope as a fast path alone, like try_enter. */
  extrae_scope_t (*try_begin_scope)(extrae_region_t region);
  /* Extrae_begin_scope and Extrae_end_scope for a track, at the moment of the call. Signal-safe. */
  extrae_scope_t (*begin_scope_on)(extrae_track_t track, extrae_region_t region);
  void (*end_scope_on)(extrae_track_t track, extrae_region_t region, extrae_scope_t scope);

  /* ---- Attributes and spans for a track. Track 0 is the calling thread. The process keeps nothing for a
   * track, so its caller knows which span it works for, and whether its innermost region is recorded. ---- */

  /* Extrae_begin_scope_with, and the same for the calling thread as a fast path alone. Signal-safe. */
  extrae_scope_t (*begin_scope_with_on)(extrae_track_t track, extrae_region_t region,
                                        const extrae_attribute_t* attributes, unsigned count);
  extrae_scope_t (*try_begin_scope_with)(extrae_region_t region, const extrae_attribute_t* attributes,
                                         unsigned count);
  /* Extrae_scope_attributes. Region 0 is the innermost open one, whatever the scope. Signal-safe. */
  void (*attributes_on)(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                        const extrae_attribute_t* attributes, unsigned count);
  /* The same for one value, as fast paths alone. They return 0 to send the caller to attributes_on. For
   * the thread's innermost scope, if `region` names it, they are a part of its beginning and read no clock.
   */
  int (*try_integer_attribute)(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                               extrae_key_t key, int64_t value);
  int (*try_real_attribute)(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                            extrae_key_t key, double value);
  int (*try_text_attribute)(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                            extrae_key_t key, const char* text, size_t size);
  /* Extrae_enter_span and Extrae_leave_span, but they leave Extrae_current_span as it is. */
  extrae_scope_t (*enter_span_on)(extrae_track_t track, extrae_span_t span);
  void (*leave_span_on)(extrae_track_t track, extrae_span_t span, extrae_scope_t scope);

  /* EXTRAE_CATEGORY_GATES words, of which Extrae_category_gate gives one. The first is for no category. */
  const uint32_t* category_gates;
  /* Like `gate`, but a pause does not close it. While only this is open, a scope is skipped. */
  const uint32_t* started_gate;
  /* A word that is null at first. Java's shims in several class loaders keep there what they share. */
  void** java_state;
  /* Non-zero if the `extrae` command is beside the library, or was adopted. A snapshot needs it. */
  int (*has_command)(void);
} extrae_interface_t;

EXTRAE_API const extrae_interface_t* Extrae_get_interface(void);

#ifdef __cplusplus
}
#endif

#endif
