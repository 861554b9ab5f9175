// A followed process's ticks as nanoseconds, from its first and its latest anchor.
#pragma once

#include <algorithm>
#include <cstdint>

#include "offline/read/raw/files/raw_file.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

class FollowedClock {
 public:
  explicit FollowedClock(const RawFile& file)
      : first_(file.start),
        last_(file.start),
        knows_rate_(file.tick_source != format::TickSource::kCpuCounter) {}

  void take(const format::ClockAnchor& anchor) {
    if (anchor.ticks <= last_.ticks || anchor.monotonic_ns <= last_.monotonic_ns) return;
    last_ = anchor;
    ns_per_tick_ = static_cast<double>(last_.monotonic_ns - first_.monotonic_ns) /
                   static_cast<double>(last_.ticks - first_.ticks);
    knows_rate_ = true;
  }

  bool knows_rate() const { return knows_rate_; }
  double ns_per_tick() const { return ns_per_tick_; }
  uint64_t duration_ns(uint64_t ticks) const { return rounded(static_cast<double>(ticks) * ns_per_tick_); }
  uint64_t duration_ticks(uint64_t ns) const { return rounded(static_cast<double>(ns) / ns_per_tick_); }
  uint64_t wall_ns(uint64_t ticks) const {
    return last_.wall_ns + rounded(distance(last_.ticks, ticks) * ns_per_tick_);
  }
  uint64_t ticks_at(format::PlacedClock clock, uint64_t ns) const {
    const uint64_t anchor_ns = clock == format::PlacedClock::kWall ? last_.wall_ns : last_.monotonic_ns;
    return last_.ticks + rounded(distance(anchor_ns, ns) / ns_per_tick_);
  }

 private:
  static double distance(uint64_t from, uint64_t to) {
    return static_cast<double>(static_cast<int64_t>(to - from));
  }
  // A damaged file may give any number. A negative one wraps around, for adding.
  static uint64_t rounded(double number) {
    return static_cast<uint64_t>(static_cast<int64_t>(std::clamp(number, -0x1p61, 0x1p61)));
  }

  format::ClockAnchor first_;
  format::ClockAnchor last_;
  bool knows_rate_;
  double ns_per_tick_ = 1;
};

}  // namespace extrae::raw
