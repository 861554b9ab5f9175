// Bounds the CPU time of regions by the readings of their threads' CPU clocks. Each interval between two
// readings gives a region what is certain of its part, however its calls lie in it.
#pragma once

#include <vector>

#include "offline/analyse/totals/collect.h"
#include "shared/format/cpu_interval.h"

namespace extrae::report {

class CpuCollector {
 public:
  CpuCollector(size_t threads, Totals& totals) : totals_(totals), threads_(threads) {}

  // These take a thread's outermost calls of a region. `pair` is an index into Totals::thread_regions.
  void begin(uint32_t thread, uint32_t pair, uint64_t time) {
    if (pair >= parts_.size()) [[unlikely]]
      parts_.resize(size_t{pair} + 1);
    if (!parts_[pair].is_listed) [[unlikely]]
      list(threads_[thread], pair);
    parts_[pair].time -= time;
  }
  void end(uint32_t thread, uint32_t pair, uint64_t time) {
    if (!parts_[pair].is_listed) [[unlikely]]
      end_whole_intervals(threads_[thread], pair);
    parts_[pair].time += time;
  }

  // A value of a metric that means CPU time. It returns the interval that this ends.
  format::CpuInterval add_reading(uint32_t thread, uint64_t time, uint64_t increase);

 private:
  // Of a region on a thread, in the current interval. One that is open and not listed fills whole intervals.
  struct Part {
    uint64_t time = 0;  // the ends of its calls, less their beginnings
    uint32_t next = kOther;
    bool is_listed = false;
  };

  struct Thread {
    uint64_t read_at = 0;
    uint64_t excess = 0;
    // Through all intervals so far.
    uint64_t on_cpu = 0;
    uint64_t off_cpu = 0;
    uint32_t first_listed = kOther;
    bool has_reading = false;
  };

  model::RegionTotals& region_of(uint32_t pair) {
    return totals_.regions[totals_.thread_regions.key(pair).second];
  }
  void list(Thread& thread, uint32_t pair);
  void end_whole_intervals(Thread& thread, uint32_t pair);

  Totals& totals_;
  std::vector<Thread> threads_;
  std::vector<Part> parts_;
};

}  // namespace extrae::report
