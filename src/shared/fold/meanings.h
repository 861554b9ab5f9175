// What the definitions so far say about regions and event types. One thread at a time may teach it, while any
// number ask.
#pragma once

#include <atomic>
#include <cstdint>

#include "shared/fold/arena.h"
#include "shared/format/decoded.h"
#include "shared/format/totals.h"

namespace extrae::fold {

struct RegionMeaning {
  uint64_t value;
  uint32_t type;
  uint32_t state;  // 0 leaves it as it is
};

// Regions without numbers of their own are one if they have one name, so their value is its hash.
RegionMeaning meaning_in(const format::Record& definition);

class Meanings {
 public:
  Meanings();
  bool has_memory() const { return arena_.has_memory(); }

  void learn(const format::Record& definition);

  // One that was never defined has its number as its value.
  RegionMeaning region(uint32_t region) const {
    const RegionCell& cell = cell_of(region);
    if (cell.key.load(std::memory_order_acquire) == key_of(region)) [[likely]] {
      return cell.meaning;
    }
    return undefined(region);
  }
  format::Use use_of(uint32_t type) const;

 private:
  // Each is at most half full. Beyond that, a definition is not learned.
  static constexpr uint32_t kRegionCells = uint32_t{1} << 19;
  static constexpr uint32_t kTypeCells = uint32_t{1} << 15;

  // A release store of the key or of the flags publishes a cell.
  struct RegionCell {
    std::atomic<uint64_t> key;
    RegionMeaning meaning;
  };
  struct TypeCell {
    std::atomic<uint32_t> flags;
    uint32_t type;
  };

  static uint64_t key_of(uint32_t region) { return uint64_t{region} + 1; }
  static RegionMeaning undefined(uint32_t region);

  // The cell that has it, or the empty one where it belongs.
  RegionCell& cell_of(uint32_t region) const {
    for (uint32_t index = region;; ++index) {
      RegionCell& cell = regions_[index % kRegionCells];
      const uint64_t key = cell.key.load(std::memory_order_relaxed);
      if (key == key_of(region) || key == 0) return cell;
    }
  }
  TypeCell& cell_of_type(uint32_t type, uint32_t& flags) const;
  void learn_region(const format::Record& definition);
  void add_flags(uint32_t type, uint32_t flags);

  Arena arena_;
  RegionCell* regions_;
  TypeCell* types_;
  uint32_t region_count_ = 0;
  uint32_t type_count_ = 0;
};

}  // namespace extrae::fold
