// Times that the program gave, on the trace's time axis.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "offline/read/raw/source.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

inline constexpr int64_t kMostDaysAway = 366;

// `now` is when the call was made. Empty if the time is too far from the process's life to be meant. The wall
// clock keeps the distance from the monotonic one that it had at the start, so that equal times stay equal.
// What reaches beyond a stretch is cut to it.
inline std::optional<int64_t> caller_time(const Source& source, uint64_t now, format::PlacedClock clock,
                                          int64_t time_ns, uint64_t later_by = 0) {
  constexpr int64_t kReach = kMostDaysAway * 24 * 3600 * 1'000'000'000;
  const format::ClockAnchor& start = source.first_anchor;
  const uint64_t start_on_clock = clock == format::PlacedClock::kWall ? start.wall_ns : start.monotonic_ns;
  int64_t time = 0;
  if (__builtin_sub_overflow(time_ns, start_on_clock, &time) ||
      __builtin_add_overflow(time, start.monotonic_ns, &time) ||
      __builtin_add_overflow(time, later_by, &time) ||
      __builtin_add_overflow(time, source.tick_map->drift_at(time), &time) ||
      __builtin_add_overflow(time, source.offset_ns, &time)) {
    return std::nullopt;
  }
  if (time < static_cast<int64_t>(source.start) - kReach ||
      time > static_cast<int64_t>(std::max(source.end, now)) + kReach) {
    return std::nullopt;
  }
  if (starts_late(source.index)) time = std::max(time, static_cast<int64_t>(source.start));
  return ends_early(source.index) ? std::min(time, static_cast<int64_t>(source.end)) : time;
}

}  // namespace extrae::raw
