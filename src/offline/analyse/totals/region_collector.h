// Regions of all types on one stack for each thread, in order of beginning. A moment belongs exclusively to
// the top one, and its path is the whole stack. So one that outlives its parent goes on under a shorter path.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/analyse/totals/totals.h"
#include "offline/model/open_slices.h"

namespace extrae::report {

class RegionCollector {
 public:
  static constexpr size_t kMostOpen = 10'000;  // on a thread; deeper ones are left out
  static constexpr size_t kDeepestPath = 256;  // deeper ones count as their ancestor's own time
  static constexpr size_t kMostLanes = 4 * kMillion;

  RegionCollector(size_t threads, const Needs& needs, Totals& totals)
      : needs_(needs), totals_(totals), threads_(threads) {}

  // `is_measured` is about the slice that the event ends.
  void add(uint32_t thread, uint64_t time, model::Event event, analysis::Shape shape, bool is_measured);
  // Closes what is open.
  analysis::SliceRepairs finish(uint64_t time);

 private:
  // One type on one thread.
  struct Lane {
    analysis::OpenSlices slices;
    uint64_t left_out = 0;  // its innermost ones, which are not in `slices`
  };
  struct Frame {
    uint64_t begin;
    uint32_t lane;
    uint32_t region;
    uint32_t thread_region;
    uint32_t path;
  };
  struct Thread {
    std::vector<Frame> stack;
    uint64_t since = 0;  // the time before it has been given to someone
    uint64_t in_regions = 0;
    uint32_t last_type = 0;  // spares a search, since the next event's is mostly the same
    uint32_t last_lane = kOther;
  };

  void pass_time(Thread& thread, uint64_t time);
  void open(uint32_t thread, uint32_t lane, uint64_t time, model::Event event);
  void close(Thread& thread, uint32_t lane, uint64_t time, bool is_measured);
  void count(const Frame& frame, uint64_t time, bool is_measured);
  uint32_t path_at(const Thread& thread, size_t depth);

  Needs needs_;
  Totals& totals_;
  std::vector<Thread> threads_;
  Ledger<IndexPair, Lane> lanes_{kMostLanes};
  analysis::SliceRepairs repairs_;
};

}  // namespace extrae::report
