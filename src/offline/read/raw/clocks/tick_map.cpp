#include "offline/read/raw/clocks/tick_map.h"

namespace extrae::raw {

using format::ClockAnchor;

ClockAnchor nearest_anchor(std::span<const ClockAnchor> anchors, uint64_t ticks) {
  return std::ranges::min(anchors, {}, [ticks](const ClockAnchor& anchor) {
    return std::max(anchor.ticks, ticks) - std::min(anchor.ticks, ticks);
  });
}

// Each anchor is off by some tens of nanoseconds, so a line between close ones would have a wrong slope.
TickMap::TickMap(std::vector<ClockAnchor> anchors) {
  constexpr uint64_t kLeastDistanceNs = 50'000'000;
  std::ranges::sort(anchors, {}, &ClockAnchor::ticks);
  for (const ClockAnchor& anchor : anchors) {
    if (anchor.monotonic_ns >= StreamClock::kLargestTime) continue;
    if (!anchors_.empty() &&
        (anchor.ticks == anchors_.back().ticks || anchor.monotonic_ns <= anchors_.back().monotonic_ns)) {
      continue;
    }
    // The last one kept is provisional while it is too close to the one before.
    const size_t kept = anchors_.size();
    if (kept >= 2 && anchors_[kept - 1].monotonic_ns - anchors_[kept - 2].monotonic_ns < kLeastDistanceNs) {
      anchors_.pop_back();
    }
    anchors_.push_back(anchor);
  }
  const size_t kept = anchors_.size();
  if (kept >= 3 && anchors_[kept - 1].monotonic_ns - anchors_[kept - 2].monotonic_ns < kLeastDistanceNs) {
    anchors_.erase(anchors_.end() - 2);
  }
  knows_rate_ = anchors_.size() >= 2;
}

TickMap TickMap::with_drift(int64_t since_ns, double rate) const {
  TickMap map = *this;
  map.drift_since_ = since_ns;
  map.drift_ = rate;
  return map;
}

TickMap::Segment TickMap::segment_for(uint64_t ticks) const {
  Segment segment = local_segment_for(ticks);
  segment.anchor_ns += drift_at(segment.anchor_ns);
  segment.ns_per_tick *= 1 + drift_;
  return segment;
}

TickMap::Segment TickMap::local_segment_for(uint64_t ticks) const {
  if (anchors_.size() < 2) {
    // Anchored nearby, because a double cannot hold every nanosecond of a long uptime.
    constexpr uint64_t kSpan = uint64_t{1} << 40;
    const uint64_t first = ticks / kSpan * kSpan;
    const uint64_t shift = anchors_.empty() ? 0 : anchors_[0].monotonic_ns - anchors_[0].ticks;
    const auto ns = std::clamp(static_cast<int64_t>(first + shift), -StreamClock::kLargestTime,
                               StreamClock::kLargestTime);
    return {
        .first_tick = first, .tick_span = kSpan, .anchor_ticks = first, .anchor_ns = ns, .ns_per_tick = 1};
  }
  // The outer segments reach beyond the outer anchors.
  const auto to =
      std::ranges::upper_bound(anchors_.begin() + 1, anchors_.end() - 1, ticks, {}, &ClockAnchor::ticks);
  const auto from = to - 1;
  const uint64_t first = from == anchors_.begin() ? 0 : from->ticks;
  const uint64_t end = to + 1 == anchors_.end() ? UINT64_MAX : to->ticks;
  return {.first_tick = first,
          .tick_span = end - first,
          .anchor_ticks = from->ticks,
          .anchor_ns = static_cast<int64_t>(from->monotonic_ns),
          .ns_per_tick = static_cast<double>(to->monotonic_ns - from->monotonic_ns) /
                         static_cast<double>(to->ticks - from->ticks)};
}

}  // namespace extrae::raw
