// A moment belongs exclusively to the region that began last among those that are open on its thread, and its
// path is all of them. So one that outlives the region around it goes on under a shorter path.
#pragma once

#include <array>

#include "offline/analyse/totals/collect.h"
#include "offline/analyse/totals/cpu_collector.h"

namespace extrae::report {

class RegionCollector {
 public:
  static constexpr uint32_t kDeepestPath = 256;  // deeper ones count as their ancestor's own time

  RegionCollector(size_t threads, const Needs& needs, Totals& totals)
      : needs_(needs), totals_(totals), threads_(threads), cpu_(threads, totals) {}

  // These take the slices of the categories that hold regions. The first counts it under `region`, and
  // returns the index of that.
  uint32_t begin(const model::Slice& slice, model::Region region);
  void end(const model::Slice& slice, const model::End& end);
  format::CpuInterval add_cpu_time(uint32_t thread, uint64_t time, uint64_t increase) {
    return cpu_.add_reading(thread, time, increase);
  }
  void finish();

 private:
  // Indexes into the totals.
  struct Call {
    uint32_t region;
    uint32_t thread_region;
    uint32_t path;
    uint32_t level;  // in the path, from 1; 0 if it lies deeper
  };

  // It saves the two look-ups that a call's beginning would otherwise wait for.
  struct Recent {
    model::Region region;
    uint32_t thread = 0;
    uint32_t index = 0;
    uint32_t thread_region = 0;
  };

  struct Thread {
    uint64_t since = 0;  // the time before it has been given to a region
    uint64_t in_regions = 0;
    uint32_t region = kNoPath;
    uint32_t path = kNoPath;
    uint32_t levels = 0;
  };

  void pass_time(Thread& thread, uint64_t time);
  void extend_path(Thread& thread, Call& call);

  Needs needs_;
  Totals& totals_;
  std::vector<Thread> threads_;
  model::PerSlice<Call> calls_;
  CpuCollector cpu_;
  std::array<Recent, 512> recent_{};
};

}  // namespace extrae::report
