#include "offline/model/histogram.h"

#include <cmath>
#include <numeric>

namespace extrae::model {
namespace {

uint64_t scaled(uint64_t duration, double factor) {
  if (factor == 1) return duration;
  return static_cast<uint64_t>(std::min(std::round(static_cast<double>(duration) * factor), 0x1p63));
}

}  // namespace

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

void Histogram::add_bucket(uint32_t bucket, uint64_t count, double ns_per_tick) {
  if (counts_.empty()) ns_per_tick_ = ns_per_tick;
  count_of(format::bucket_of(scaled(format::middle_of(bucket), ns_per_tick / ns_per_tick_))) += count;
}

void Histogram::add(const Histogram& more) {
  // The last bucket first, so that `counts_` grows at most twice.
  for (size_t step = 0; step < more.counts_.size(); ++step) {
    const size_t index = (step + more.counts_.size() - 1) % more.counts_.size();
    add_bucket(static_cast<uint32_t>(more.first_ + index), more.counts_[index], more.ns_per_tick_);
  }
}

uint32_t Histogram::bucket_at(uint64_t rank) const {
  size_t index = 0;
  for (uint64_t passed = counts_.front(); passed < rank;) passed += counts_[++index];
  return static_cast<uint32_t>(first_ + index);
}

std::optional<uint64_t> Histogram::percentile(unsigned percent, uint64_t calls) const {
  const uint64_t known = std::accumulate(counts_.begin(), counts_.end(), uint64_t{0});
  const uint64_t rank = calls / 100 * percent + (calls % 100 * percent + 99) / 100;
  if (known > calls || rank > known || rank <= calls - known) return std::nullopt;
  // The missing calls may all be longer, or all shorter.
  const uint32_t bucket = bucket_at(rank);
  if (bucket != bucket_at(rank - (calls - known))) return std::nullopt;
  return scaled(format::middle_of(bucket), ns_per_tick_);
}

}  // namespace extrae::model
