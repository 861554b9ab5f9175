/* What the adapter's files share. It is C99, with the __thread and __atomic extensions of gcc and clang. */
#ifndef EXTRAE_GASP_ADAPTER_H
#define EXTRAE_GASP_ADAPTER_H

#include <extrae/extrae.h>
#include <extrae/interface.h>
#include <gasp.h>
#include <stdarg.h>

#include "events.h"
#include "upcalls.h"

/* GASP promises that the texts last as long as the program. Any may be null. */
typedef struct {
  const char* file;
  const char* function;
  int line;
} place_t;

typedef struct {
  int destination; /* the threads that own the data, or -1 */
  int source;
  uint64_t count;
  uint64_t size;
  int has_value; /* a barrier's, or an exit status */
  int64_t value;
} arguments_t;

/* What a call moves: to or from the thread `peer`, or in a collective that has it as its root. */
typedef struct {
  int peer;        /* -1 if there is none */
  int onward_peer; /* of a copy between two other threads, or -1 */
  uint64_t block;
  uint64_t sent;
  uint64_t received;
} traffic_t;

/* An event that has started and not yet ended. */
typedef struct {
  unsigned tag;
  call_t call;            /* CALL_NONE for a function, a loop or a user's event */
  extrae_region_t region; /* 0 if it is not recorded */
  const char* function;   /* that it is, or is in */
  uint64_t site;
  traffic_t traffic;
} frame_t;

typedef struct {
  char* name;
  char* description;
  int argument_count; /* -1 if the description is not a format that we accept */
} user_event_t;

/* One for each UPC thread, and used by no other. */
struct _gasp_context_S {
  const extrae_interface_t* runtime;
  int thread;
  int threads;
  int control; /* the last argument of gasp_control */
  int is_busy; /* inside the adapter, or past the exit */
  int records_local_accesses;
  int has_exchanges; /* the same on all threads */
  extrae_upc_cells_t cells;
  frame_t* frames;
  size_t depth;
  size_t frame_room;
  user_event_t* user_events;
  unsigned user_event_count;
};

/* traffic.c */
arguments_t extrae_gasp_read_arguments(const char* letters, va_list* list);
traffic_t extrae_gasp_traffic_of(gasp_context_t context, call_t call, const arguments_t* arguments);

/* calls.c */
void extrae_gasp_begin_call(gasp_context_t context, event_t event, place_t place, va_list* list,
                            frame_t* frame);
/* `arguments` is null if the call did not end by itself. */
void extrae_gasp_end_call(gasp_context_t context, const frame_t* frame, va_list* arguments);

/* sites.c. Both give 0 if the place has no file, or there are too many. */
uint64_t extrae_gasp_site_address(place_t place);
/* A region that is named after the place, such as "upc_forall at main.upc:12". */
extrae_region_t extrae_gasp_site_region(place_t place, const char* what);

/* user_events.c. Null if the tag is not that of one. */
const user_event_t* extrae_gasp_find_user_event(gasp_context_t context, unsigned tag);
void extrae_gasp_mark_user_event(const user_event_t* event, place_t place, va_list* arguments);

/* formats.c. -1 if the text is not a format that we accept. */
int extrae_gasp_count_arguments(const char* format);
void extrae_gasp_format(char* text, size_t size, const char* format, va_list* arguments);

/* job.c. The first two are collective. */
void extrae_gasp_join_job(gasp_context_t context);
void extrae_gasp_end_job(gasp_context_t context);
void extrae_gasp_end_alone(gasp_context_t context);

#endif
