// Percentiles of any number of durations, in at most 15 KB. Each doubling has 32 buckets, so an answer is
// within 1/64 of the true one, and exact below 64.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace extrae::model {

class Histogram {
 public:
  void add(uint64_t value) {
    const int shift = 63 - std::countl_zero((value >> kBits) | 1);
    const size_t bucket = (static_cast<size_t>(shift) << kBits) + (value >> shift);
    if (bucket - first_ >= counts_.size()) [[unlikely]]
      reach(bucket);
    ++counts_[bucket - first_];
  }

  bool empty() const { return counts_.empty(); }

  // The smallest value that so many percent do not exceed.
  uint64_t percentile(unsigned percent) const;

 private:
  static constexpr unsigned kBits = 5;

  void reach(size_t bucket);

  size_t first_ = 0;
  std::vector<uint64_t> counts_;
};

}  // namespace extrae::model
