// Any trace as classic events, for Paraver and for the table of events.
#pragma once

#include <memory>

#include "offline/classic/trace.h"

namespace extrae::classic {

// Those that it was decoded from, or else its records encoded. The argument must outlive the result.
std::shared_ptr<Trace> events_of(model::Trace& trace);

}  // namespace extrae::classic
