// LTTng-UST reads this file several times, each with other definitions of its macros.
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER contest
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_events.h"

#if !defined(CONTEST_LTTNG_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define CONTEST_LTTNG_EVENTS_H

#include <lttng/tracepoint.h>

// clang-format off
LTTNG_UST_TRACEPOINT_EVENT(contest, event, LTTNG_UST_TP_ARGS(uint32_t, type, uint64_t, value),  // NOLINT
  LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, type, type) lttng_ust_field_integer(uint64_t, value, value)))
// clang-format on

#endif

#include <lttng/tracepoint-event.h>
