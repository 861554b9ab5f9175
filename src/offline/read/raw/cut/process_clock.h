// One raw file's ticks, monotonic clock and wall clock, as its own anchors relate them.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/read/raw/clocks/tick_map.h"
#include "offline/read/raw/files/file_index.h"

namespace extrae::raw {

class ProcessClock {
 public:
  ProcessClock(ChunkStore& store, const FileIndex& index);

  // In order of ticks, and never empty.
  const std::vector<format::ClockAnchor>& anchors() const { return anchors_; }
  uint64_t last_definition_ticks() const { return last_definition_ticks_; }

  int64_t monotonic_at(uint64_t ticks) const;
  // The first tick that is not before that time.
  uint64_t ticks_at(int64_t monotonic_ns) const;

 private:
  std::vector<format::ClockAnchor> anchors_;
  uint64_t last_definition_ticks_ = 0;
  TickMap map_;
};

}  // namespace extrae::raw
