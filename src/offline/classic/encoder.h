// Any trace as classic events, for Paraver and for the table of events.
#pragma once

#include <memory>

#include "offline/classic/trace.h"

namespace extrae::classic {

// Those that it was decoded from, or else its records encoded. Both arguments must outlive the result.
std::shared_ptr<Trace> events_of(model::Trace& trace, io::Findings& findings);

}  // namespace extrae::classic
