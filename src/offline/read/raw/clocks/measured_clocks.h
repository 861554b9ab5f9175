// How hosts' clocks stand to each other, from the offsets that MPI's ranks measured at init and at finalize.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/rows/tasks.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// `offsets` has, for each clock domain, what to add to its clock to get a common one. This replaces those
// that were measured, and gives the drift to the tick maps of their sources. A domain gets one correction for
// all of its processes, which keeps their events in their true order.
void apply_measured_clocks(std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
                           std::map<uint64_t, int64_t>& offsets, io::Findings& findings);

}  // namespace extrae::raw
