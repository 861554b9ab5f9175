// Tells apart the runs that share a directory. The rules are in docs/runs.md.
#pragma once

#include <vector>

#include "offline/read/raw/files/raw_file.h"

namespace extrae::raw {

using Run = std::vector<RawFile>;

// Each run is in order of start, and the run with the latest start is last.
std::vector<Run> split_into_runs(std::vector<RawFile> files);

void sort_by_start(Run& files);

}  // namespace extrae::raw
