// The table of classic events: what a .prv of the trace has, by type and value.
#pragma once

#include "offline/analyse/tables/tables.h"
#include "offline/classic/trace.h"

namespace extrae::report {

// How often each value of a type came, and how long it was the type's latest or, if it nests, its innermost.
// Those are Paraver's "Last Evt Val" and "Stacked Val". Other types play no part.
model::EventTotals count_events(classic::Trace& trace);

Table event_table(const TableInput& input);

}  // namespace extrae::report
