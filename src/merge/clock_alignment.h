// Puts all sources on one timeline that starts at 0.
#pragma once

#include <cstdint>
#include <vector>

#include "io/findings.h"
#include "merge/options.h"
#include "merge/source.h"
#include "merge/tasks.h"

namespace extrae::merge {

// Returns the wall-clock time of 0.
uint64_t align_clocks(std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
                      const Options& options, io::Findings& findings);

}  // namespace extrae::merge
