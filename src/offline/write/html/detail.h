// Chooses how much of a trace the page keeps, from one pass that counts what each level would keep.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "offline/write/html/lines.h"
#include "offline/write/html/longest_slices.h"

namespace extrae::writers::html {

// An item is a slice, an instant, a counter's sample, or a summary of several.
struct Budget {
  uint64_t items = 1'000'000;
  uint64_t arrows = 200'000;
};

struct Detail {
  uint64_t exact_up_to = UINT64_MAX;  // a line with no more items than this is not summarised
  int level = 0;                      // of the others; see PreviousItem
};

class ItemCounts final : public LineSink {
 public:
  void add_line(LinePlace /*place*/) override { lines_.emplace_back(); }
  void slice(uint32_t line, const Slice& slice) override {
    count(line, slice.begin, slice.end);
    if (!slice.attributes.empty()) longest_.add(line, slice);
  }
  void sample(uint32_t line, uint64_t time, double /*value*/) override { count(line, time, time); }
  void arrow(const model::Arrow& /*message*/) override { ++arrows_; }

  size_t lines() const { return lines_.size(); }
  uint64_t items_of(uint32_t line) const { return lines_.at(line).items; }
  uint64_t items() const;
  uint64_t arrows() const { return arrows_; }
  const LongestSlices& longest() const { return longest_; }

  // The finest that keeps at most so many items, or else one for each line.
  Detail finest_within(uint64_t most_items) const;

 private:
  struct Line {
    PreviousItem last;
    uint64_t items = 0;
  };

  void count(uint32_t line, uint64_t begin, uint64_t end) {
    ++lines_[line].items;
    ++joined_at_[lines_[line].last.follow(begin, end)];
  }

  std::vector<Line> lines_;
  std::array<uint64_t, PreviousItem::kNever + 1> joined_at_{};  // by level
  uint64_t arrows_ = 0;
  LongestSlices longest_;
};

}  // namespace extrae::writers::html
