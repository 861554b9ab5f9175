// Finds every wait of a trace, and the moment at which it ends. It replays the trace up to twice.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

struct Extent {
  std::vector<uint64_t> first_times;  // of each thread
  uint32_t last_thread = 0;
  uint64_t last_time = 0;
  uint64_t backward_messages = 0;
};

Extent find_waits(model::Trace& trace, Waits& waits);

}  // namespace extrae::report::critical
