// A tracepoint with two fields. The session is set up outside, and its daemon does the writing.
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "contender.h"
#include "lttng_events.h"

contest::Calls contest::calls() {
  return events({}, [](unsigned type, uint64_t value) { lttng_ust_tracepoint(contest, event, type, value); });
}
