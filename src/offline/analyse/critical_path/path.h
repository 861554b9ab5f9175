// The critical path, followed from the end of a trace back through its waits.
#pragma once

#include <cstdint>

#include "offline/analyse/critical_path/waits.h"
#include "offline/io/spill_sorter.h"

namespace extrae::report::critical {

// A stretch on one thread, or with a cause, the way from that to the end of the thread's wait.
struct Step {
  uint64_t begin;
  uint64_t end;
  uint64_t from_the_end;
  uint32_t thread;
  Cause cause;

  bool is_link() const { return cause.reason != Reason::kNone; }
  bool operator<(const Step& other) const { return from_the_end > other.from_the_end; }
};

// Each step begins where the one before it ends.
struct Path {
  io::SpillSorter<Step> steps{kSortMemory};
  uint64_t begin = 0;
  uint64_t end = 0;
};

}  // namespace extrae::report::critical
