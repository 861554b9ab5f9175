// What a recording says about its node, and about the process's place on it.
#pragma once

#include <cstdint>

#include "host/runtime/recording.h"

namespace extrae::runtime {

// Needs the process lock.
void record_surroundings(Recording& recording, uint64_t ticks);

}  // namespace extrae::runtime
