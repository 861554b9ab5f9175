// What Extrae's reserved event types mean, which a .pcf cannot say.
#pragma once

#include <cstdint>
#include <map>

#include "offline/model/trace.h"
#include "shared/format/type_ranges.h"

namespace extrae::readers::paraver {

using format::kMarkType;
using format::kProcessIdType;
using format::kRegionType;

inline bool is_bookkeeping(uint32_t type) {
  return type >= format::kBookkeepingTypes.front().first && type <= format::kBookkeepingTypes.back().last &&
         is_in(format::kBookkeepingTypes, type);
}

// A user function, its source line, and a region.
inline bool nests(uint32_t type) {
  return type == format::kUserFunctionType || type == format::kUserFunctionType + format::kLineTypeOffset ||
         type == kRegionType;
}

inline void mark_extrae_types(std::map<uint32_t, model::EventType>& types) {
  for (auto& [number, type] : types) {
    type.is_built_in = is_bookkeeping(number);
    type.is_stacked = nests(number);
    type.is_instant = number == kMarkType || format::is_sample_type(number) || format::is_caller_type(number);
    type.has_literal_labels = number == kRegionType || number == kMarkType;
  }
}

}  // namespace extrae::readers::paraver
