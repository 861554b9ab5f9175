// A path of any length as a table that fits a screen.
#pragma once

#include "offline/analyse/critical_path/path.h"
#include "offline/analyse/tables/table.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

Table empty_path_table();
Table path_table(model::Trace& trace, const Path& path);

// "1.20 s (80%)"
std::string time_and_share(uint64_t time, uint64_t whole);

}  // namespace extrae::report::critical
