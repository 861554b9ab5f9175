// The heaviest names in a summary, in bounded memory. A weight is exact if there are few names, and is never
// too high.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "offline/model/definitions.h"

namespace extrae::writers::html {

class Tally {
 public:
  struct Entry {
    model::Label name;
    uint64_t weight = 0;
  };

  void add(model::Label name, uint64_t weight) {
    total_ += weight;
    if (const auto known = std::ranges::find(entries_, name, &Entry::name); known != entries_.end()) {
      known->weight += weight;
    } else if (entries_.size() < kMostNames) {
      entries_.push_back({name, weight});
    } else {
      // A new name always gets an entry, so that a name which takes over late is still found.
      *std::ranges::min_element(entries_, {}, &Entry::weight) = {name, weight};
    }
  }

  std::span<const Entry> heaviest(size_t count) {
    std::ranges::sort(entries_, std::greater(), &Entry::weight);
    return std::span(entries_).first(std::min(count, entries_.size()));
  }

  uint64_t total() const { return total_; }

  void clear() {
    entries_.clear();
    total_ = 0;
  }

 private:
  static constexpr size_t kMostNames = 16;

  std::vector<Entry> entries_;
  uint64_t total_ = 0;
};

}  // namespace extrae::writers::html
