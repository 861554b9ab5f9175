/* A compiler defines only the tags that it raises. Those with BUPC are Berkeley's own. */
#include "events.h"

#include <gasp.h>
#include <gasp_upc.h>

event_t extrae_gasp_event_of(unsigned tag) {
  switch (tag) {
#ifdef GASP_C_FUNC
    case GASP_C_FUNC: return (event_t){EVENT_FUNCTION, CALL_NONE, ""};
#endif
#ifdef GASP_UPC_FORALL
    case GASP_UPC_FORALL: return (event_t){EVENT_FORALL, CALL_NONE, ""};
#endif
#ifdef GASP_UPC_PUT
    case GASP_UPC_PUT: return (event_t){EVENT_CALL, CALL_PUT, "iDpn"};
#endif
#ifdef GASP_UPC_GET
    case GASP_UPC_GET: return (event_t){EVENT_CALL, CALL_GET, "ipSn"};
#endif
#ifdef GASP_UPC_MEMPUT
    case GASP_UPC_MEMPUT: return (event_t){EVENT_CALL, CALL_MEMPUT, "Dpn"};
#endif
#ifdef GASP_UPC_MEMGET
    case GASP_UPC_MEMGET: return (event_t){EVENT_CALL, CALL_MEMGET, "pSn"};
#endif
#ifdef GASP_UPC_MEMCPY
    case GASP_UPC_MEMCPY: return (event_t){EVENT_CALL, CALL_MEMCPY, "DSn"};
#endif
#ifdef GASP_UPC_MEMSET
    case GASP_UPC_MEMSET: return (event_t){EVENT_CALL, CALL_MEMSET, "Din"};
#endif
#ifdef GASP_UPC_NB_PUT_INIT
    case GASP_UPC_NB_PUT_INIT: return (event_t){EVENT_CALL, CALL_NB_PUT, "iDpn"};
#endif
#ifdef GASP_UPC_NB_GET_INIT
    case GASP_UPC_NB_GET_INIT: return (event_t){EVENT_CALL, CALL_NB_GET, "ipSn"};
#endif
#ifdef GASP_UPC_NB_PUT_DATA
    case GASP_UPC_NB_PUT_DATA: return (event_t){EVENT_BACKGROUND, CALL_NB_PUT_DONE, ""};
#endif
#ifdef GASP_UPC_NB_GET_DATA
    case GASP_UPC_NB_GET_DATA: return (event_t){EVENT_BACKGROUND, CALL_NB_GET_DONE, ""};
#endif
#ifdef GASP_UPC_NB_SYNC
    case GASP_UPC_NB_SYNC: return (event_t){EVENT_CALL, CALL_NB_SYNC, ""};
#endif
#ifdef GASP_UPC_BARRIER
    case GASP_UPC_BARRIER: return (event_t){EVENT_CALL, CALL_BARRIER, "bv"};
#endif
#ifdef GASP_UPC_NOTIFY
    case GASP_UPC_NOTIFY: return (event_t){EVENT_CALL, CALL_NOTIFY, "bv"};
#endif
#ifdef GASP_UPC_WAIT
    case GASP_UPC_WAIT: return (event_t){EVENT_CALL, CALL_WAIT, "bv"};
#endif
#ifdef GASP_UPC_FENCE
    case GASP_UPC_FENCE: return (event_t){EVENT_CALL, CALL_FENCE, ""};
#endif
#ifdef GASP_UPC_ALL_BROADCAST
    case GASP_UPC_ALL_BROADCAST: return (event_t){EVENT_CALL, CALL_BROADCAST, "pSn"};
#endif
#ifdef GASP_UPC_ALL_SCATTER
    case GASP_UPC_ALL_SCATTER: return (event_t){EVENT_CALL, CALL_SCATTER, "pSn"};
#endif
#ifdef GASP_UPC_ALL_GATHER
    case GASP_UPC_ALL_GATHER: return (event_t){EVENT_CALL, CALL_GATHER, "Dpn"};
#endif
#ifdef GASP_UPC_ALL_GATHER_ALL
    case GASP_UPC_ALL_GATHER_ALL: return (event_t){EVENT_CALL, CALL_GATHER_ALL, "ppn"};
#endif
#ifdef GASP_UPC_ALL_EXCHANGE
    case GASP_UPC_ALL_EXCHANGE: return (event_t){EVENT_CALL, CALL_EXCHANGE, "ppn"};
#endif
#ifdef GASP_UPC_ALL_PERMUTE
    case GASP_UPC_ALL_PERMUTE: return (event_t){EVENT_CALL, CALL_PERMUTE, "pppn"};
#endif
#ifdef GASP_UPC_ALL_REDUCE
    case GASP_UPC_ALL_REDUCE: return (event_t){EVENT_CALL, CALL_REDUCE, "Dpikzpit"};
#endif
#ifdef GASP_UPC_ALL_PREFIX_REDUCE
    case GASP_UPC_ALL_PREFIX_REDUCE: return (event_t){EVENT_CALL, CALL_PREFIX_REDUCE, "ppikzpit"};
#endif
#ifdef GASP_UPC_LOCK
    case GASP_UPC_LOCK: return (event_t){EVENT_CALL, CALL_LOCK, ""};
#endif
#ifdef GASP_UPC_LOCK_ATTEMPT
    case GASP_UPC_LOCK_ATTEMPT: return (event_t){EVENT_CALL, CALL_LOCK_ATTEMPT, ""};
#endif
#ifdef GASP_UPC_UNLOCK
    case GASP_UPC_UNLOCK: return (event_t){EVENT_CALL, CALL_UNLOCK, ""};
#endif
#ifdef GASP_UPC_GLOBAL_LOCK_ALLOC
    case GASP_UPC_GLOBAL_LOCK_ALLOC: return (event_t){EVENT_CALL, CALL_GLOBAL_LOCK_ALLOC, ""};
#endif
#ifdef GASP_UPC_ALL_LOCK_ALLOC
    case GASP_UPC_ALL_LOCK_ALLOC: return (event_t){EVENT_CALL, CALL_ALL_LOCK_ALLOC, ""};
#endif
#ifdef GASP_UPC_LOCK_FREE
    case GASP_UPC_LOCK_FREE: return (event_t){EVENT_CALL, CALL_LOCK_FREE, ""};
#endif
#ifdef GASP_UPC_GLOBAL_ALLOC
    case GASP_UPC_GLOBAL_ALLOC: return (event_t){EVENT_CALL, CALL_GLOBAL_ALLOC, "kn"};
#endif
#ifdef GASP_UPC_ALL_ALLOC
    case GASP_UPC_ALL_ALLOC: return (event_t){EVENT_CALL, CALL_ALL_ALLOC, "kn"};
#endif
#ifdef GASP_UPC_ALLOC
    case GASP_UPC_ALLOC: return (event_t){EVENT_CALL, CALL_ALLOC, "n"};
#endif
#ifdef GASP_UPC_FREE
    case GASP_UPC_FREE: return (event_t){EVENT_CALL, CALL_FREE, ""};
#endif
#ifdef GASP_C_MALLOC
    case GASP_C_MALLOC: return (event_t){EVENT_CALL, CALL_C_MALLOC, "n"};
#endif
#ifdef GASP_C_REALLOC
    case GASP_C_REALLOC: return (event_t){EVENT_CALL, CALL_C_REALLOC, "pn"};
#endif
#ifdef GASP_C_FREE
    case GASP_C_FREE: return (event_t){EVENT_CALL, CALL_C_FREE, ""};
#endif
#ifdef GASP_UPC_CACHE_MISS
    case GASP_UPC_CACHE_MISS: return (event_t){EVENT_CALL, CALL_CACHE_MISS, "n"};
#endif
#ifdef GASP_UPC_CACHE_HIT
    case GASP_UPC_CACHE_HIT: return (event_t){EVENT_CALL, CALL_CACHE_HIT, "n"};
#endif
#ifdef GASP_UPC_CACHE_INVALIDATE
    case GASP_UPC_CACHE_INVALIDATE: return (event_t){EVENT_CALL, CALL_CACHE_INVALIDATE, ""};
#endif
#ifdef GASP_UPC_COLLECTIVE_EXIT
    case GASP_UPC_COLLECTIVE_EXIT: return (event_t){EVENT_CALL, CALL_EXIT, "x"};
#endif
#ifdef GASP_UPC_NONCOLLECTIVE_EXIT
    case GASP_UPC_NONCOLLECTIVE_EXIT: return (event_t){EVENT_CALL, CALL_GLOBAL_EXIT, "x"};
#endif
#ifdef GASP_BUPC_STATIC_SHARED
    case GASP_BUPC_STATIC_SHARED: return (event_t){EVENT_CALL, CALL_STATIC_ALLOC, "kn"};
#endif
#ifdef GASP_BUPC_NB_MEMPUT_INIT
    case GASP_BUPC_NB_MEMPUT_INIT: return (event_t){EVENT_CALL, CALL_NB_PUT, "Dpn"};
#endif
#ifdef GASP_BUPC_NB_MEMGET_INIT
    case GASP_BUPC_NB_MEMGET_INIT: return (event_t){EVENT_CALL, CALL_NB_GET, "pSn"};
#endif
#ifdef GASP_BUPC_NB_MEMCPY_INIT
    case GASP_BUPC_NB_MEMCPY_INIT: return (event_t){EVENT_CALL, CALL_MEMCPY, "DSn"};
#endif
#ifdef GASP_BUPC_NB_TRYSYNC
    case GASP_BUPC_NB_TRYSYNC: return (event_t){EVENT_CALL, CALL_NB_TRY_SYNC, ""};
#endif
    default: return (event_t){EVENT_UNKNOWN, CALL_NONE, ""};
  }
}
