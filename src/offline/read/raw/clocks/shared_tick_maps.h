// Decides which processes of one host turn their ticks into nanoseconds by the same map.
#pragma once

#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// The sources share a monotonic clock. Each gets its `tick_map`, and gives up its anchors.
void assign_tick_maps(std::vector<Source*> sources, io::Findings& findings);

}  // namespace extrae::raw
