// How long a follower waits for a chunk that a thread seems to be writing.
#pragma once

#include <cstdint>

#include "shared/platform/clock.h"

namespace extrae::raw {

class Patience {
 public:
  // The wait begins with the first call after a reset.
  bool is_over() {
    constexpr uint64_t kWaitNs = 1'000'000'000;
    const uint64_t now = platform::monotonic_ns();
    if (since_ns_ == 0) since_ns_ = now;
    return now - since_ns_ > kWaitNs;
  }
  void reset() { since_ns_ = 0; }

 private:
  uint64_t since_ns_ = 0;
};

}  // namespace extrae::raw
