// The filter file's say on named regions. Each is judged once, where it is defined.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/process.h"
#include "runtime/region_table.h"

namespace extrae::runtime {

// The number of every region that the filter excludes. Entering and leaving it record nothing.
inline constexpr uint32_t kExcludedRegion = RegionTable::kCapacity + 2;

// It reads the file at the first call that finds one in the settings.
bool is_excluded_region(const LockedProcess& process, std::string_view name, std::string_view file);

}  // namespace extrae::runtime
