// The buckets in which durations are counted for percentiles, in a profile and in a report alike. Each
// doubling has 32, so a bucket's middle is within 1/64 of all that it holds, and exact below 64.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace extrae::format {

inline constexpr unsigned kBucketBits = 5;

constexpr uint32_t bucket_of(uint64_t duration) {
  const int shift = 63 - std::countl_zero((duration >> kBucketBits) | 1);
  return (static_cast<uint32_t>(shift) << kBucketBits) + static_cast<uint32_t>(duration >> shift);
}

inline constexpr uint32_t kLastBucket = bucket_of(UINT64_MAX);

constexpr uint64_t middle_of(uint32_t bucket) {
  const uint32_t shift = std::max<uint32_t>(bucket >> kBucketBits, 1) - 1;
  return (uint64_t{bucket - (shift << kBucketBits)} << shift) + (uint64_t{1} << shift) / 2;
}

// In a profile, the calls of one value's total that fell in one bucket. Those with equal keys add up.
struct BucketCount {
  static constexpr unsigned kTotalShift = std::bit_width(kLastBucket);

  uint32_t key;
  uint32_t count;

  static constexpr uint32_t key_of(uint32_t total, uint32_t bucket) { return total << kTotalShift | bucket; }
  constexpr uint32_t total() const { return key >> kTotalShift; }
  constexpr uint32_t bucket() const { return key & ((1U << kTotalShift) - 1); }
};

}  // namespace extrae::format
