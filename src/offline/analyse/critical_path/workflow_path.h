// The chain of tasks that set the length of a workflow. Its tasks are kept in memory, but not its arrows.
#pragma once

#include <optional>

#include "offline/analyse/tables/table.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

// Empty if the trace has no workflow's tasks.
std::optional<Table> workflow_path(model::Trace& trace);

}  // namespace extrae::report::critical
