// A thread's open regions that were not recorded, for callers that carry no scope from enter to leave.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace extrae::runtime {

class SkippedRegions {
 public:
  // `outer_call` is the thread's innermost call before it.
  void push(uint32_t region, uint32_t outer_call) {
    if (is_on_top(region) && open_[size_ - 1].outer_call == outer_call) {
      ++open_[size_ - 1].count;
      return;
    }
    // The outermost is the likeliest never to be left.
    if (size_ == open_.size()) std::copy(open_.begin() + 1, open_.begin() + size_--, open_.begin());
    open_[size_++] = {region, outer_call, 1};
  }
  bool is_on_top(uint32_t region) const { return size_ != 0 && open_[size_ - 1].region == region; }
  // Returns the outer call.
  uint32_t pop() {
    Skipped& top = open_[size_ - 1];
    if (--top.count == 0) --size_;
    return top.outer_call;
  }

 private:
  // Recursion repeats the same one.
  struct Skipped {
    uint32_t region;
    uint32_t outer_call;
    uint32_t count;
  };

  std::array<Skipped, 32> open_{};
  uint32_t size_ = 0;
};

}  // namespace extrae::runtime
