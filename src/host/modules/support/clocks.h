// The system's clock, and how a task's differs from that of task 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>

#include "host/modules/support/batch.h"

namespace extrae::modules {

inline uint64_t read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(now.tv_nsec);
}

inline uint64_t monotonic_ns() { return read_clock(CLOCK_MONOTONIC); }
inline uint64_t thread_cpu_ns() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

inline constexpr int kClockRoundTrips = 10;

// `ask` makes one round trip to task 0, and returns what that task's clock read. It did so at some moment of
// the trip, so the quickest one bounds the offset best.
template <typename Ask>
void record_clock_offset(bool is_task_0, Ask ask) {
  format::ClockOffset best{0, is_task_0 ? 0 : UINT64_MAX, 0};
  for (int trip = 0; !is_task_0 && trip < kClockRoundTrips; ++trip) {
    const uint64_t asked = monotonic_ns();
    const uint64_t reference = ask();
    const uint64_t half = (monotonic_ns() - asked + 1) / 2;
    if (half < best.error_ns) best = {static_cast<int64_t>(reference - (asked + half)), half, 0};
  }
  Batch<>()
      .add(format::Tag::kClockOffset, 0, format::bytes_of(best).first(offsetof(format::ClockOffset, padding)))
      .define(false);
}

}  // namespace extrae::modules
