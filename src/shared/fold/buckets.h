// How many calls of each value fell in each bucket of durations. It has a fixed space apart from the totals,
// and only buckets that were hit take any. A call that finds no room is left out, which the reader sees from
// the value's count.
#pragma once

#include <cstdint>
#include <span>

#include "shared/fold/arena.h"
#include "shared/fold/record_sink.h"
#include "shared/format/buckets.h"

namespace extrae::fold {

class Buckets {
 public:
  static constexpr uint32_t kForEachTotal = 8;

  Buckets(Arena& arena, uint32_t totals);

  [[gnu::always_inline]] void count(uint32_t total, uint64_t duration) {
    const uint32_t key = format::BucketCount::key_of(total, format::bucket_of(duration));
    format::BucketCount& known = counts_[cell_of(key)];
    if (known.key == key && known.count != UINT32_MAX) [[likely]] {
      ++known.count;
    } else {
      add({key, 1});
    }
  }
  void add(format::BucketCount more);

  std::span<const format::BucketCount> all() const { return {counts_ + 1, end_ - 1}; }

  void save(RecordSink& sink) const;
  // False at one that is of no total below `totals_end`, or of no bucket.
  bool load(std::span<const std::byte> payload, uint32_t totals_end);

 private:
  // The cell with the key's latest entry, or the empty one where that belongs.
  [[gnu::always_inline]] uint32_t& cell_of(uint32_t key) const {
    for (size_t cell = (key * uint64_t{0x9E3779B97F4A7C15}) >> shift_;; cell = (cell + 1) & mask_) {
      if (cells_[cell] == 0 || counts_[cells_[cell]].key == key) [[likely]] {
        return cells_[cell];
      }
    }
  }

  static constexpr unsigned kFirstBits = 10;

  uint32_t capacity_;
  uint32_t end_ = 1;
  unsigned shift_ = 64 - kFirstBits;
  uint32_t mask_ = (uint32_t{1} << kFirstBits) - 1;
  uint32_t* cells_;              // as in a table, only as many are used as are needed
  format::BucketCount* counts_;  // from 1
};

}  // namespace extrae::fold
