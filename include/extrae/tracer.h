/* What this SDK adds to Extrae's API: sessions, regions, counters, marks, flows and tracks.
 *
 * The rules at the top of extrae.h hold here too. Texts are UTF-8, are copied, and are cut at 8000 bytes.
 * Definitions may be made at any time, also before tracing starts, and last as long as the process.
 */
#ifndef EXTRAE_SDK_TRACER_H
#define EXTRAE_SDK_TRACER_H

#include <stdint.h>

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sessions ---- */

typedef struct extrae_setting {
  const char* name; /* a variable's name in lower case and without the prefix, such as "output" */
  const char* value;
} extrae_setting_t;

/* Starts tracing whatever the environment says, with settings that win over it. If something has been
 * recorded already it joins that run, and only "output" applies. Returns the session, or 0 if nothing can be
 * recorded. */
EXTRAE_API int Extrae_start(const extrae_setting_t* settings, unsigned count);
/* Writes the session's outputs, with the whole run so far. Tracing goes on if anything else had asked for it.
 * Returns 0 if the session is 0, or an output could not be written. */
EXTRAE_API int Extrae_stop(int session);
/* Writes the last `last_ns` nanoseconds of the run to `output`, or with 0 all that is kept, while recording
 * goes on. Only the caller waits. Returns 0 if tracing is off, or the output could not be written. */
EXTRAE_API int Extrae_snapshot(const char* output, uint64_t last_ns);
/* 0 while tracing is off or paused. Signal-safe. */
EXTRAE_API int Extrae_is_recording(void);
/* The same with no call: the word is EXTRAE_GATE_CLOSED then. Read it with a relaxed atomic load. */
EXTRAE_API extern const uint32_t* const Extrae_gate;
#define EXTRAE_GATE_CLOSED 1U

/* ---- Regions: named stretches of a thread's time, which nest ---- */

typedef uint32_t extrae_region_t; /* never 0 */

/* The same arguments give the same region, and then take no lock. `file` may be null. */
EXTRAE_API extrae_region_t Extrae_define_region(const char* name, const char* file, unsigned line);
/* Returns whether it was recorded. Signal-safe. */
EXTRAE_API EXTRAE_HOT_ int Extrae_enter(extrae_region_t region);
/* Call it if Extrae_enter returned non-zero. It is recorded even during a pause. Signal-safe. */
EXTRAE_API EXTRAE_HOT_ void Extrae_leave(extrae_region_t region);

/* The same two, for a call that may end out of turn, as on an event loop or in a coroutine. The scope says
 * which call of the region ends, so that calls which overlap are not given each other's times. */
typedef uint64_t extrae_scope_t; /* 0 if nothing was recorded; ending that does nothing */
EXTRAE_API EXTRAE_HOT_ extrae_scope_t Extrae_begin_scope(extrae_region_t region);
EXTRAE_API EXTRAE_HOT_ void Extrae_end_scope(extrae_region_t region, extrae_scope_t scope);

/* ---- Event types, counters and marks ---- */

/* A type whose number follows from its name, so that all processes and runs agree on it. The numbers are
 * from 1000000000 to 1999999999. */
EXTRAE_API extrae_type_t Extrae_define_type(const char* name);
/* Labels one value of any type. */
EXTRAE_API void Extrae_define_value(extrae_type_t type, extrae_value_t value, const char* label);
/* A type like those, for a quantity. `unit` may be null. */
EXTRAE_API extrae_type_t Extrae_define_counter(const char* name, const char* unit);

/* These are signal-safe. The first three are Extrae_nevent without the arrays. */
EXTRAE_API EXTRAE_HOT_ void Extrae_event2(extrae_type_t type1, extrae_value_t value1, extrae_type_t type2,
                                          extrae_value_t value2);
EXTRAE_API EXTRAE_HOT_ void Extrae_event3(extrae_type_t type1, extrae_value_t value1, extrae_type_t type2,
                                          extrae_value_t value2, extrae_type_t type3, extrae_value_t value3);
EXTRAE_API EXTRAE_HOT_ void Extrae_event4(extrae_type_t type1, extrae_value_t value1, extrae_type_t type2,
                                          extrae_value_t value2, extrae_type_t type3, extrae_value_t value3,
                                          extrae_type_t type4, extrae_value_t value4);
EXTRAE_API void Extrae_real_event(extrae_type_t type, double value);
/* A moment with a text. */
EXTRAE_API void Extrae_mark(const char* text);
/* A mark under a type of its own, which should get no other events. */
EXTRAE_API void Extrae_text_event(extrae_type_t type, const char* text);

/* ---- Arrows (signal-safe) ---- */

/* As the partner at both ends: only tag and id have to agree. */
#define EXTRAE_COMM_PARTNER_ANY 0xFFFFFFFEU

/* Two ends pair when their tasks, tag and id agree. `partner` is a task id or EXTRAE_COMM_PARTNER_MYSELF. */
EXTRAE_API void Extrae_send(extrae_comm_partner_t partner, extrae_comm_tag_t tag, uint64_t size,
                            extrae_comm_id_t id);
EXTRAE_API void Extrae_receive(extrae_comm_partner_t partner, extrae_comm_tag_t tag, uint64_t size,
                               extrae_comm_id_t id);

/* An arrow within the process, such as from handing over work to its start. End each flow once. */
typedef uint64_t extrae_flow_t; /* 0 if nothing was recorded; ending that does nothing */
EXTRAE_API extrae_flow_t Extrae_begin_flow(void);
EXTRAE_API void Extrae_end_flow(extrae_flow_t flow);

/* ---- Tracks: rows that belong to no thread, and that any thread may write to ---- */

typedef uint64_t extrae_track_t;

/* The same name gives the same track. */
EXTRAE_API extrae_track_t Extrae_define_track(const char* name);
/* For coroutines and the like, which are many: a track by number, which needs no definition and costs the
 * process no memory. Its name, if it is given one, lasts until the run ends. */
#define EXTRAE_FIBER_TRACK(number) ((extrae_track_t)(number) | UINT64_C(0x8000000000000000))
EXTRAE_API void Extrae_name_track(extrae_track_t track, const char* name);

typedef enum extrae_clock {
  EXTRAE_CLOCK_NOW = 0,       /* the moment of the call; time_ns is not read */
  EXTRAE_CLOCK_MONOTONIC = 1, /* CLOCK_MONOTONIC, which Java's System.nanoTime reads too */
  EXTRAE_CLOCK_WALL = 2       /* since 1970 */
} extrae_clock_t;

/* Where and when a record belongs. Times may come in any order, and lie up to a year from the run. */
typedef struct extrae_place {
  extrae_track_t track; /* 0 is the calling thread, which takes only EXTRAE_CLOCK_NOW */
  int64_t time_ns;
  extrae_clock_t clock;
} extrae_place_t;

/* The calls above, for a place. Null is the calling thread, now. They are signal-safe. */
EXTRAE_API int Extrae_enter_at(const extrae_place_t* place, extrae_region_t region);
EXTRAE_API void Extrae_leave_at(const extrae_place_t* place, extrae_region_t region);
EXTRAE_API void Extrae_event_at(const extrae_place_t* place, extrae_type_t type, extrae_value_t value);
EXTRAE_API void Extrae_nevent_at(const extrae_place_t* place, unsigned count, const extrae_type_t* types,
                                 const extrae_value_t* values);
EXTRAE_API void Extrae_real_event_at(const extrae_place_t* place, extrae_type_t type, double value);
EXTRAE_API void Extrae_mark_at(const extrae_place_t* place, const char* text);
EXTRAE_API void Extrae_send_at(const extrae_place_t* place, extrae_comm_partner_t partner,
                               extrae_comm_tag_t tag, uint64_t size, extrae_comm_id_t id);
EXTRAE_API void Extrae_receive_at(const extrae_place_t* place, extrae_comm_partner_t partner,
                                  extrae_comm_tag_t tag, uint64_t size, extrae_comm_id_t id);
EXTRAE_API extrae_flow_t Extrae_begin_flow_at(const extrae_place_t* place);
EXTRAE_API void Extrae_end_flow_at(const extrae_place_t* place, extrae_flow_t flow);
/* A whole region, from the place's time, which must be given. Unlike separate ends, spans that start or end
 * at the same time nest rightly in whatever order they are recorded. */
EXTRAE_API void Extrae_span_at(const extrae_place_t* place, extrae_region_t region, int64_t end_ns);

#ifdef __cplusplus
}
#endif

#endif
