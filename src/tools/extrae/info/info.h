// The tables of `extrae info`. One that has no rows says why in a note.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/model/trace.h"
#include "shared/config/settings.h"

namespace extrae::info {

struct Install {
  std::string prefix;
  std::set<std::string> modules;
  std::vector<std::string> outputs;  // extensions
};

report::Table build_table(const Install& install);
report::Table features_table();

// Takes some tens of milliseconds to measure them.
report::Table timers_table(config::ClockChoice choice);
// Those that it could start just now.
report::Table counters_table();
// As hwloc sees it.
report::Table hardware_table();
report::Table variables_table();

// This node and this process, as a trace of it would have them.
model::Topology this_process();

report::Table nodes_table(const model::Topology& topology);
report::Table tasks_table(const model::Topology& topology);
// Cartesian communicators, and then each task's place in them.
report::Table grids_table(const model::Mpi& mpi);
report::Table coordinates_table(const model::Mpi& mpi);

}  // namespace extrae::info
