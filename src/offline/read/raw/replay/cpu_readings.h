// Turns one thread's readings of its CPU clock into increases for the row that it is on. An increase says
// something about a row only if the thread was alone there since its previous reading.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "offline/read/raw/source.h"
#include "shared/format/cpu_interval.h"

namespace extrae::raw {

struct RowVisits {
  uint32_t present = 0;  // threads
  uint32_t arrivals = 0;
};

class CpuReadings {
 public:
  // Null if the thread has ended, or its row stands for something else, such as a virtual thread.
  void move_to(RowVisits* row) {
    if (row == row_) return;
    if (row_ != nullptr) --row_->present;
    row_ = row;
    arrivals_at_reading_.reset();
    if (row_ != nullptr) *row_ = {row_->present + 1, row_->arrivals + 1};
  }

  bool is_alone() const { return row_ != nullptr && row_->present == 1; }

  // The value for the trace, if it gets one. The child of a vfork has a younger clock, and its parent's
  // stream.
  std::optional<int64_t> take(const Source& source, CpuReading reading) {
    if (!is_alone() || reading.cpu_ns < last_.cpu_ns) return std::nullopt;
    const CpuReading earlier = std::exchange(last_, reading);
    if (std::exchange(arrivals_at_reading_, row_->arrivals) != row_->arrivals) return 0;
    const uint64_t increase = reading.cpu_ns - earlier.cpu_ns;
    if (is_cut(source.index) &&
        (earlier.ticks < source.index.kept.from || reading.ticks > source.index.kept.until))
      return part_in_stretch(source, earlier.ticks, reading.ticks, increase);
    return as_value(increase);
  }

 private:
  static int64_t as_value(uint64_t cpu_ns) {
    return static_cast<int64_t>(std::clamp<uint64_t>(cpu_ns, 1, INT64_MAX));
  }

  // Known only if the thread was on a processor, or off it, for nearly all of the interval.
  static int64_t part_in_stretch(const Source& source, uint64_t first, uint64_t last, uint64_t increase) {
    const auto ns_between = [&](uint64_t from, uint64_t to) {
      StreamClock clock(*source.tick_map, 0, 0);
      const uint64_t begin = clock.advance_to(from);
      return clock.advance_to(to) - begin;
    };
    const Kept& kept = source.index.kept;
    const uint64_t part = ns_between(std::max(first, kept.from), std::min(last, kept.until));
    uint64_t excess = 0;
    const format::CpuInterval interval(ns_between(first, last), increase, excess, 0);
    const uint64_t unknown = part - interval.on_cpu(part) - interval.off_cpu(part);
    return part > 0 && unknown <= part / 100 ? as_value(interval.on_cpu(part)) : 0;
  }

  RowVisits* row_ = nullptr;
  std::optional<uint32_t> arrivals_at_reading_;
  CpuReading last_{0, 0};
};

}  // namespace extrae::raw
