/* What language bindings and instrumentation modules use of the runtime, beyond the C API.
 *
 * The table only ever grows at its end. Check `size` before using it, so that an older runtime is noticed
 * rather than called through a missing entry. Entries follow the rules at the top of extrae.h.
 */
#ifndef EXTRAE_SDK_INTERFACE_H
#define EXTRAE_SDK_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Who holds the run open. It ends when the last front-end that called init calls fini. */
typedef enum extrae_front_end { EXTRAE_FRONT_END_C = 0, EXTRAE_FRONT_END_JAVA = 1 } extrae_front_end_t;

/* The value of the gate while events would be ignored. */
#define EXTRAE_GATE_CLOSED 1U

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
} extrae_interface_t;

EXTRAE_API const extrae_interface_t* Extrae_get_interface(void);

#ifdef __cplusplus
}
#endif

#endif
