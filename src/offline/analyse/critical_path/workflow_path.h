// The critical path of a workflow, whose steps are its tasks.
#pragma once

#include <optional>

#include "offline/analyse/tables/table.h"
#include "offline/model/trace.h"
#include "offline/model/window.h"

namespace extrae::report::critical {

// The part of the whole trace's path that lies in the window. Empty if the trace has no workflow's tasks.
std::optional<Table> workflow_path(model::Trace& trace, const model::Window& window);

}  // namespace extrae::report::critical
