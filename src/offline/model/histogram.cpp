#include "offline/model/histogram.h"

#include <numeric>

namespace extrae::model {

void Histogram::reach(size_t bucket) {
  if (counts_.empty()) first_ = bucket;
  // No more than is needed, since there may be one for each of many regions.
  counts_.reserve(std::max(first_ + counts_.size(), bucket + 1) - std::min(first_, bucket));
  if (bucket < first_) {
    counts_.insert(counts_.begin(), first_ - bucket, 0);
    first_ = bucket;
  } else {
    counts_.resize(bucket - first_ + 1);
  }
}

uint64_t Histogram::percentile(unsigned percent) const {
  const uint64_t rank = (std::accumulate(counts_.begin(), counts_.end(), uint64_t{0}) * percent + 99) / 100;
  size_t bucket = first_;
  for (uint64_t passed = counts_.front(); passed < rank;) passed += counts_[++bucket - first_];
  const size_t shift = std::max<size_t>(bucket >> kBits, 1) - 1;
  return ((bucket - (shift << kBits)) << shift) + (uint64_t{1} << shift) / 2;
}

}  // namespace extrae::model
