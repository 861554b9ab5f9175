// Gives things that have lives as few places as their overlap needs. Each gets the first place that is free,
// so the later places are used only while many overlap.
#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace extrae::model {

template <typename Time>
class Turns {
 public:
  // In order of `first`. A life includes both its ends. Places count from 0.
  uint32_t take(Time first, Time last) {
    for (; !ends_.empty() && ends_.top().first < first; ends_.pop()) free_.push(ends_.top().second);
    if (free_.empty()) free_.push(static_cast<uint32_t>(ends_.size()));
    const uint32_t place = free_.top();
    free_.pop();
    ends_.emplace(last, place);
    return place;
  }

 private:
  template <typename Item>
  using LeastFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

  LeastFirst<std::pair<Time, uint32_t>> ends_;
  LeastFirst<uint32_t> free_;
};

}  // namespace extrae::model
