// The clock that stamps records. Its ticks become nanoseconds offline, through anchors.
#pragma once

#include "shared/config/settings.h"
#include "shared/format/file_header.h"
#include "shared/platform/clock.h"
#include "shared/platform/corrected_counter.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {

class TickClock {
 public:
  TickClock() = default;
  explicit TickClock(format::TickSource source) : source_(source) {}

  static TickClock chosen_by(config::ClockChoice choice) {
    using enum config::ClockChoice;
    // Whatever the choice, since the system's clocks must know too.
    const std::string_view obstacle = platform::why_cpu_counter_is_unreadable();
    if (choice == kCounter && !obstacle.empty())
      platform::warn({"using the monotonic clock, not the CPU counter: ", obstacle});
    if (choice == kMonotonicRaw) return TickClock(format::TickSource::kRawClock);
    const bool takes_counter =
        obstacle.empty() &&
        (choice == kCounter || (choice == kAuto && platform::why_cpu_counter_is_unsafe().empty()));
    return takes_counter ? TickClock(format::TickSource::kCpuCounter) : TickClock();
  }

  format::TickSource source() const { return source_; }
  bool uses_counter() const { return source_ == format::TickSource::kCpuCounter; }

  uint64_t now() const { return uses_counter() ? platform::corrected_counter.now() : bare_reading(); }

  // Without the correction, and without looking for a step.
  uint64_t bare_reading() const {
    if (uses_counter()) return platform::read_cpu_counter();
    return source_ == format::TickSource::kRawClock ? platform::monotonic_raw_ns() : platform::monotonic_ns();
  }

  // What turns a reading of the CPU counter into ticks.
  uint64_t correction() const { return uses_counter() ? platform::corrected_counter.correction() : 0; }

  format::ClockAnchor anchor() const {
    if (source_ == format::TickSource::kMonotonicClock) {
      const uint64_t time = platform::monotonic_ns();
      return {.ticks = time, .monotonic_ns = time, .wall_ns = platform::wall_ns()};
    }
    const platform::PairedReading reading =
        uses_counter() ? platform::corrected_counter.compare()
                       : platform::read_with_monotonic_clock(platform::monotonic_raw_ns);
    return {.ticks = reading.ticks, .monotonic_ns = reading.monotonic_ns, .wall_ns = platform::wall_ns()};
  }

 private:
  format::TickSource source_ = format::TickSource::kMonotonicClock;
};

}  // namespace extrae::runtime
