// A slice that has begun on a thread, and what became of it.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::filter {

struct OpenRegion {
  int64_t value = 0;
  uint64_t place = 0;  // of its beginning, among all events
  uint64_t begin = 0;
  bool is_kept = false;
  bool drops_callees = false;
  std::vector<model::Event> details{};  // only of one that began before the window, to open it again with
};

}  // namespace extrae::filter
