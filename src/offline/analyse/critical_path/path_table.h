// A path of any length as a table that fits a screen.
#pragma once

#include "offline/analyse/critical_path/path.h"
#include "offline/analyse/tables/table.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

Table empty_path_table();
Table path_table(model::Trace& trace, const Path& path);

}  // namespace extrae::report::critical
