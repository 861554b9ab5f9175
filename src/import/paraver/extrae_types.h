// What Extrae's reserved event types mean, which a .pcf cannot say.
#pragma once

#include <cstdint>
#include <map>

#include "model/trace.h"

namespace extrae::importers::paraver {

inline constexpr uint32_t kProcessIdType = 40000036;

// The application's life, the tracer's start, and flushing.
inline bool is_bookkeeping(uint32_t type) { return type >= 40000001 && type <= 40000003; }

// A user function, and its source line.
inline bool nests(uint32_t type) { return type == 60000019 || type == 60000119; }

inline void mark_extrae_types(std::map<uint32_t, model::EventType>& types) {
  for (auto& [number, type] : types) {
    type.is_built_in = is_bookkeeping(number);
    type.is_stacked = nests(number);
  }
}

}  // namespace extrae::importers::paraver
