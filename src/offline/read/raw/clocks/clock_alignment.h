// Puts all sources on one time axis that starts at 0.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/options.h"
#include "offline/read/raw/rows/tasks.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// Returns the wall-clock time of 0.
uint64_t align_clocks(std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
                      const Options& options, io::Findings& findings);

}  // namespace extrae::raw
