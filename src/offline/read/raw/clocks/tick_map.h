// Turns ticks into nanoseconds by straight lines between clock anchors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/format/file_header.h"

namespace extrae::raw {

// Otherwise ticks are nanoseconds of the monotonic clock.
constexpr bool needs_anchors(format::TickSource source) {
  return source == format::TickSource::kCpuCounter || source == format::TickSource::kRawClock;
}

// There must be one.
format::ClockAnchor nearest_anchor(std::span<const format::ClockAnchor> anchors, uint64_t ticks);

class TickMap {
 public:
  struct Segment {
    uint64_t first_tick = 0;  // the range of ticks that it serves
    uint64_t tick_span = 0;
    uint64_t anchor_ticks = 0;
    int64_t anchor_ns = 0;
    double ns_per_tick = 1;
  };

  // Ticks are nanoseconds.
  TickMap() = default;
  explicit TickMap(std::vector<format::ClockAnchor> anchors);

  // False when there were not two anchors to tell the counter's rate.
  bool knows_rate() const { return knows_rate_; }

  // A copy whose time gains `rate` ns for each ns after `since_ns`. The rate is at most 0.1 either way.
  TickMap with_drift(int64_t since_ns, double rate) const;
  // What the drift adds to a time on the monotonic clock.
  int64_t drift_at(int64_t ns) const {
    return static_cast<int64_t>((static_cast<double>(ns) - static_cast<double>(drift_since_)) * drift_);
  }

  Segment segment_for(uint64_t ticks) const;

 private:
  Segment local_segment_for(uint64_t ticks) const;

  std::vector<format::ClockAnchor> anchors_;
  bool knows_rate_ = true;
  int64_t drift_since_ = 0;
  double drift_ = 0;
};

// Follows one stream, whose time never runs backwards nor starts before `floor`.
class StreamClock {
 public:
  // Beyond any real trace, and far enough from the limits of 64 bits that damage cannot overflow a sum.
  static constexpr int64_t kLargestTime = int64_t{1} << 61;

  StreamClock(const TickMap& map, int64_t offset_ns, uint64_t floor)
      : map_(&map), offset_ns_(offset_ns), now_(static_cast<int64_t>(floor)) {}

  uint64_t advance_to(uint64_t ticks) {
    if (ticks - segment_.first_tick >= segment_.tick_span) [[unlikely]] {
      segment_ = map_->segment_for(ticks);
      segment_.anchor_ns += offset_ns_;
    }
    double distance =
        static_cast<double>(static_cast<int64_t>(ticks - segment_.anchor_ticks)) * segment_.ns_per_tick;
    constexpr auto kLimit = static_cast<double>(kLargestTime);
    if (std::abs(distance) > kLimit) [[unlikely]]
      distance = std::copysign(kLimit, distance);
    now_ = std::max(now_, segment_.anchor_ns + static_cast<int64_t>(distance));
    return static_cast<uint64_t>(now_);
  }

 private:
  const TickMap* map_;
  TickMap::Segment segment_;
  int64_t offset_ns_;
  int64_t now_;
};

// A few of these can be added, whatever a damaged file says.
inline int64_t bounded_time(uint64_t ns) {
  return static_cast<int64_t>(std::min<uint64_t>(ns, StreamClock::kLargestTime));
}

// What to add to the monotonic clock to get the wall clock.
inline int64_t wall_offset(const format::ClockAnchor& anchor) {
  return bounded_time(anchor.wall_ns) - bounded_time(anchor.monotonic_ns);
}

}  // namespace extrae::raw
