// Chooses how much of a trace the page keeps, from one pass that counts what each level would keep.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "offline/write/html/lanes.h"

namespace extrae::writers::html {

// An item is a slice, an instant, a counter's sample, or a summary of several.
struct Budget {
  uint64_t items = 1'000'000;
  uint64_t arrows = 200'000;
};

struct Detail {
  uint64_t exact_up_to = UINT64_MAX;  // a lane with no more items than this is not summarised
  int level = 0;                      // of the others; see Neighbour
};

class Census final : public LaneSink {
 public:
  void add_lane(LanePlace /*place*/) override { lanes_.emplace_back(); }
  void slice(uint32_t lane, const Slice& slice) override { count(lane, slice.begin, slice.end); }
  void sample(uint32_t lane, uint64_t time, double /*value*/) override { count(lane, time, time); }
  void arrow(const model::Arrow& /*message*/) override { ++arrows_; }

  size_t lanes() const { return lanes_.size(); }
  uint64_t items_of(uint32_t lane) const { return lanes_.at(lane).items; }
  uint64_t items() const;
  uint64_t arrows() const { return arrows_; }

  // The finest that keeps at most so many items, or else one for each lane.
  Detail finest_within(uint64_t most_items) const;

 private:
  struct Lane {
    Neighbour last;
    uint64_t items = 0;
  };

  void count(uint32_t lane, uint64_t begin, uint64_t end) {
    ++lanes_[lane].items;
    ++joined_at_[lanes_[lane].last.follow(begin, end)];
  }

  std::vector<Lane> lanes_;
  std::array<uint64_t, Neighbour::kNever + 1> joined_at_{};  // by level
  uint64_t arrows_ = 0;
};

}  // namespace extrae::writers::html
