// The clock that stamps records. Its ticks become nanoseconds offline, through anchors.
#pragma once

#include "config/settings.h"
#include "format/file_header.h"
#include "platform/clock.h"
#include "platform/cpu_counter.h"

namespace extrae::runtime {

class TickClock {
 public:
  static TickClock chosen_by(config::ClockChoice choice) {
    TickClock clock;
    clock.uses_counter_ =
        choice == config::ClockChoice::kAuto
            ? platform::cpu_counter_is_safe()
            : choice == config::ClockChoice::kCounter && !platform::kCpuCounterClockSource.empty();
    return clock;
  }

  bool uses_counter() const { return uses_counter_; }
  uint64_t now() const { return uses_counter_ ? platform::read_cpu_counter() : platform::monotonic_ns(); }

  format::ClockAnchor anchor() const {
    const platform::CounterReading reading = platform::read_counter_and_clock();
    return {.ticks = uses_counter_ ? reading.ticks : reading.monotonic_ns,
            .monotonic_ns = reading.monotonic_ns,
            .wall_ns = platform::wall_ns()};
  }

 private:
  bool uses_counter_ = false;
};

}  // namespace extrae::runtime
