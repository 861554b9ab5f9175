// Locations as the model's threads, and location groups as its tasks, which are in order of MPI rank.
#pragma once

#include "offline/model/topology.h"
#include "offline/read/otf2/definitions.h"

namespace extrae::readers::otf2 {

// Fills the nodes, tasks and threads, and returns the thread of each location. The counters that we write
// on a location of their own go back to their thread.
std::map<uint64_t, uint32_t> add_threads(const Definitions& definitions, model::Topology& topology);

}  // namespace extrae::readers::otf2
