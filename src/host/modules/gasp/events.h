/* The compiler's tags, in terms that are the same for every compiler. */
#ifndef EXTRAE_GASP_EVENTS_H
#define EXTRAE_GASP_EVENTS_H

/* The values of event type 53000000. The report and the writers know those up to CALL_PREFIX_REDUCE. */
/* clang-format off */
typedef enum {
  CALL_NONE,
  CALL_PUT, CALL_GET, CALL_MEMPUT, CALL_MEMGET, CALL_MEMCPY, CALL_MEMSET, CALL_NB_PUT, CALL_NB_GET, CALL_NB_SYNC,
  CALL_BARRIER, CALL_NOTIFY, CALL_WAIT, CALL_FENCE,
  CALL_BROADCAST, CALL_SCATTER, CALL_GATHER, CALL_GATHER_ALL, CALL_EXCHANGE, CALL_PERMUTE, CALL_REDUCE, CALL_PREFIX_REDUCE,
  CALL_LOCK, CALL_LOCK_ATTEMPT, CALL_UNLOCK, CALL_GLOBAL_LOCK_ALLOC, CALL_ALL_LOCK_ALLOC, CALL_LOCK_FREE,
  CALL_GLOBAL_ALLOC, CALL_ALL_ALLOC, CALL_ALLOC, CALL_FREE, CALL_STATIC_ALLOC, CALL_C_MALLOC, CALL_C_REALLOC, CALL_C_FREE,
  CALL_NB_TRY_SYNC, CALL_NB_PUT_DONE, CALL_NB_GET_DONE, CALL_CACHE_MISS, CALL_CACHE_HIT, CALL_CACHE_INVALIDATE,
  CALL_EXIT, CALL_GLOBAL_EXIT,
  CALL_COUNT
} call_t;
/* clang-format on */

static inline int is_transfer(call_t call) { return call >= CALL_PUT && call <= CALL_NB_GET; }
static inline int is_collective(call_t call) {
  return call == CALL_BARRIER || call == CALL_WAIT || (call >= CALL_BROADCAST && call <= CALL_PREFIX_REDUCE);
}

typedef enum {
  EVENT_UNKNOWN,
  EVENT_CALL,
  EVENT_BACKGROUND, /* it overlaps other calls, so only its end is recorded */
  EVENT_FUNCTION,
  EVENT_FORALL
} event_kind_t;

typedef struct {
  event_kind_t kind;
  call_t call;
  /* A letter for each argument at the start, as far as any is used:
   *   D, S     the address of the pointer-to-shared that is the destination, or the source
   *   k, n, t  a count, a size in bytes, and a type of reduction, whose product is the call's size
   *   b, v     whether a barrier has a value, and that value
   *   x        an exit status
   *   i, p, z  an int, a pointer and a size_t that are not used */
  const char* arguments;
} event_t;

event_t extrae_gasp_event_of(unsigned tag);

#endif
