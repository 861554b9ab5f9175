// Totals by key, in a fixed space. They count from 1, keep their indexes, and follow their parents.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "shared/fold/arena.h"
#include "shared/fold/buckets.h"
#include "shared/fold/record_sink.h"
#include "shared/format/totals.h"

namespace extrae::fold {

using format::Total;
using format::TotalKey;
using format::TotalKind;

inline void add_duration(Total& total, uint64_t duration) {
  total.sum += duration;
  total.min = std::min(total.min, duration);
  total.max = std::max(total.max, duration);
}

// These two take the count as it was before.
inline void add_integers(Total& total, int64_t min, int64_t max, uint64_t sum, uint64_t high_sum) {
  const bool is_first = total.count == 0;
  const auto least = static_cast<int64_t>(total.min);
  const auto most = static_cast<int64_t>(total.max);
  if (is_first || min < least) total.min = min;
  if (is_first || max > most) total.max = max;
  total.first += high_sum + (__builtin_add_overflow(total.sum, sum, &total.sum) ? 1 : 0);
}
void add_reals(Total& total, double min, double max, double sum);

class Table {
 public:
  // For one total of each kind that takes what found no room.
  static constexpr uint32_t kSpare = 32;
  static constexpr size_t kTextBytes = size_t{32} * 1024;

  Table(Arena& arena, uint32_t capacity);

  // 0 if it is not there.
  [[gnu::always_inline]] uint32_t find(const TotalKey& key) const {
    for (size_t cell = hash_of(key) >> shift_;; cell = (cell + 1) & mask_) {
      const uint32_t index = cells_[cell];
      if (index == 0 || totals_[index].key == key) [[likely]] {
        return index;
      }
    }
  }
  // Adds it if need be; 0 without room. Kinds that come in any number leave a quarter to the others.
  [[gnu::always_inline]] uint32_t try_index(const TotalKey& key) {
    const uint32_t index = find(key);
    return index != 0 ? index : insert(key);
  }
  // Without room, that of the kind's other total.
  uint32_t index_of(const TotalKey& key);
  Total& of(const TotalKey& key) { return totals_[index_of(key)]; }
  void count(format::Fault fault);

  Total& operator[](uint32_t index) { return totals_[index]; }
  const Total& operator[](uint32_t index) const { return totals_[index]; }
  // One past the last index.
  uint32_t end() const { return end_; }

  // Of the measured calls of each kValue.
  Buckets& buckets() { return buckets_; }
  const Buckets& buckets() const { return buckets_; }

  // The value that stands for a mark's text; 0 if there is no room for it.
  uint64_t keep_text(std::span<const std::byte> text);
  // Calls visit(bytes) for each.
  template <typename Visitor>
  void for_each_text(Visitor visit) const {
    for (const std::byte* text = texts_; text != texts_ + text_bytes_;) {
      const std::byte* end =
          std::find(text, static_cast<const std::byte*>(texts_ + text_bytes_), std::byte{0});
      visit(std::span(text, end));
      text = end + 1;
    }
  }

  // Adds the totals of an ended thread, with one row for all of its own.
  void absorb(Table& other);

  void save(RecordSink& sink) const;
  // These are false, changing nothing, for what cannot come next.
  bool load(const Total& total);
  bool load_text(std::span<const std::byte> text);

 private:
  static uint64_t hash_of(const TotalKey& key) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    const uint64_t place = static_cast<uint32_t>(key.kind) | uint64_t{key.parent} << 32;
    const uint64_t subject = key.type | uint64_t{key.detail} << 32;
    const uint64_t mixed = (place * 0xD6E8FEB86659FD93) ^ (subject * 0xA0761D6478BD642F) ^ key.value;
    return (mixed ^ (mixed >> 32)) * kOdd;
  }

  uint32_t insert(TotalKey key);
  uint32_t append(const TotalKey& key);
  void place(uint32_t index);

  static constexpr unsigned kFirstBits = 8;

  uint32_t capacity_;
  uint32_t end_ = 1;
  unsigned shift_ = 64 - kFirstBits;
  size_t mask_ = (size_t{1} << kFirstBits) - 1;
  size_t text_bytes_ = 0;
  uint32_t* cells_;  // only as many are used as the totals need, so that a small table touches few pages
  Total* totals_;
  std::byte* texts_;  // each ends with a NUL
  Buckets buckets_;
};

// The value of a mark that has this text.
uint64_t value_of_text(std::span<const std::byte> text);

}  // namespace extrae::fold
