// The CPU counter without its steps. A suspend or the migration of a virtual machine may reset the counter,
// or let it run while CLOCK_MONOTONIC stands still. Comparing the two clocks finds such a step, and a
// correction cancels it: ticks are the counter's reading plus the correction. All of this is signal-safe.
#pragma once

#include <atomic>
#include <cstdint>

#include "shared/platform/clock.h"
#include "shared/platform/cpu_counter.h"
#include "shared/platform/futex_lock.h"

namespace extrae::platform {

class CorrectedCounter {
 public:
  // It compares the clocks only if the counter has left the interval that follows the last comparison.
  uint64_t now() {
    const uint64_t compared = compared_ticks_.load(std::memory_order_acquire);
    const uint64_t shift = correction();
    const uint64_t ticks = read_cpu_counter() + shift;
    return ticks - compared < kTicksBetweenComparisons ? ticks : compare().ticks;
  }

  // Reads both clocks, and corrects any step since the last call. The first call takes some microseconds.
  PairedReading compare();

  // It is 0 until the first step, and wraps around.
  uint64_t correction() const { return correction_.load(std::memory_order_relaxed); }

  // The lock's holder may not exist in the child of a fork.
  void after_fork() { lock_.unlock(); }

 private:
  // The fast path of an event trusts the counter for equally long.
  static constexpr uint64_t kTicksBetweenComparisons = uint64_t{1} << 24;

  void measure_rate(const PairedReading& first);
  int64_t step_before(const PairedReading& reading) const;

  // The release store of the first publishes the second to now().
  std::atomic<uint64_t> compared_ticks_{0};
  std::atomic<uint64_t> correction_{0};

  FutexLock lock_;
  // The first and the latest reading since the last step, without the correction.
  PairedReading first_{};
  PairedReading latest_{};
};

[[gnu::visibility("hidden")]] extern constinit CorrectedCounter corrected_counter;

}  // namespace extrae::platform
