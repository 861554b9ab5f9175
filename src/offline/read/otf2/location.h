// Turns the events of one location into records. In another tool's archive, states follow from the regions.
#pragma once

#include "offline/read/otf2/mapping.h"
#include "offline/read/otf2/traffic.h"

namespace extrae::readers::otf2 {

// After a Flaw, the records up to it are kept.
void read_location(Archive& archive, Reading& reading, Mapping& mapping, uint64_t location, uint32_t thread);

}  // namespace extrae::readers::otf2
