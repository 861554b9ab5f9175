// Bounds the CPU time of single calls, as cpu_collector.h does for regions. What a thread did since its
// latest reading is added to the bounds at its next.
#pragma once

#include <vector>

#include "offline/model/records.h"
#include "offline/model/slow_calls.h"
#include "shared/format/cpu_interval.h"

namespace extrae::report {

class CallCpu {
 public:
  explicit CallCpu(size_t threads) : threads_(threads) {}

  // `innermost` is the thread's, or null.
  void add_reading(uint32_t thread, uint64_t time, const format::CpuInterval& interval,
                   const model::Slice* innermost);
  // For a slice that ends at this time.
  std::shared_ptr<model::CpuBounds> bounds_of(const model::Slice& slice, uint64_t time);
  // So much of the thread's time since its latest reading belongs to the bounds.
  void add_part(uint32_t thread, uint64_t time, const std::shared_ptr<model::CpuBounds>& bounds);

 private:
  struct Sums {
    uint64_t on_cpu = 0;
    uint64_t off_cpu = 0;
  };

  struct Part {
    std::shared_ptr<model::CpuBounds> bounds;
    uint64_t time;
  };

  struct Thread {
    bool has_reading = false;
    uint64_t read_at = 0;
    Sums sums;  // through all intervals so far
    std::vector<Part> parts;
  };

  std::vector<Thread> threads_;
  // Of those that began before the latest reading: their first interval, less the thread's sums after it.
  model::PerSlice<Sums> offsets_;
};

}  // namespace extrae::report
