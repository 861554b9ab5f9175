// The settings that the calls for functions and callers follow. They are read once in each epoch.
#pragma once

#include <bitset>

#include "shared/format/code_addresses.h"

namespace extrae::api {

// Bit 0 is level 1.
using Levels = std::bitset<format::kDeepestLevel>;

Levels caller_levels();
bool reads_counters_at_functions();

}  // namespace extrae::api
