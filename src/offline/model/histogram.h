// Percentiles of any number of durations, in at most 15 KB. An answer is within 1/64 of the true one, and
// exact below 64.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shared/format/buckets.h"

namespace extrae::model {

class Histogram {
 public:
  void add(uint64_t ns) { ++count_of(format::bucket_of(ns)); }

  // For buckets of a clock's ticks; it does not mix with the one above. They are kept in the ticks of the
  // first, so only those of a clock with another rate are rounded a second time.
  void add_bucket(uint32_t bucket, uint64_t count, double ns_per_tick);
  void add(const Histogram& more);

  // The smallest duration that so many percent of `calls` do not exceed. If it lacks some of the calls, there
  // is an answer only where their lengths could not change it.
  std::optional<uint64_t> percentile(unsigned percent, uint64_t calls) const;

 private:
  uint64_t& count_of(size_t bucket) {
    if (bucket - first_ >= counts_.size()) [[unlikely]]
      reach(bucket);
    return counts_[bucket - first_];
  }
  void reach(size_t bucket);
  uint32_t bucket_at(uint64_t rank) const;

  size_t first_ = 0;
  double ns_per_tick_ = 1;
  std::vector<uint64_t> counts_;
};

}  // namespace extrae::model
