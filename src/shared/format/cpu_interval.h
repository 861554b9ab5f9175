// What two successive readings of a thread's CPU clock say about any part of the time between them. A profile
// and a report on a trace must agree on it.
#pragma once

#include <algorithm>
#include <cstdint>

namespace extrae::format {

// Some systems advance a CPU clock only at their ticks, which may be this far apart.
inline constexpr uint64_t kCoarsestCpuClockMs = 10;

// All its times have one unit.
class CpuInterval {
 public:
  // Of an interval that was not measured.
  CpuInterval() = default;
  // CPU time that does not fit into `length` goes to the next interval through `excess`.
  CpuInterval(uint64_t length, uint64_t cpu, uint64_t& excess, uint64_t most_excess) {
    const uint64_t available = std::min(cpu, UINT64_MAX - excess) + excess;
    on_ = std::min(length, available);
    off_ = length - on_;
    excess = std::min(available - on_, most_excess);
  }

  // The least that the thread can have been on a processor, and off it, in so much of the interval.
  uint64_t on_cpu(uint64_t part = UINT64_MAX) const { return std::min(on_, part - std::min(part, off_)); }
  uint64_t off_cpu(uint64_t part = UINT64_MAX) const { return std::min(off_, part - std::min(part, on_)); }

 private:
  uint64_t on_ = 0;
  uint64_t off_ = 0;
};

}  // namespace extrae::format
