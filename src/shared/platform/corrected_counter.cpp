#include "shared/platform/corrected_counter.h"

#include "shared/platform/host_guard.h"

namespace extrae::platform {
namespace {

constexpr uint64_t kMillisecond = 1'000'000;
// The kernel steers the rate of CLOCK_MONOTONIC, normally by less than half of this.
constexpr double kSteering = 0.001;

}  // namespace

constinit CorrectedCounter corrected_counter;

// A step may come before the program's next call, and only a known rate can reveal it.
void CorrectedCounter::measure_rate(const PairedReading& first) {
  PairedReading latest = first;
  while (latest.ticks - first.ticks < 100 * (first.error_ticks + latest.error_ticks) &&
         latest.monotonic_ns - first.monotonic_ns < kMillisecond) {
    latest = read_with_monotonic_clock(read_cpu_counter);
  }
  first_ = first;
  latest_ = latest;
}

// Returns 0 unless the clocks disagree by more than the errors of measurement and steering can explain.
int64_t CorrectedCounter::step_before(const PairedReading& reading) const {
  const auto measured_ticks = static_cast<double>(latest_.ticks - first_.ticks);
  const auto measured_ns = static_cast<double>(latest_.monotonic_ns - first_.monotonic_ns);
  if (measured_ticks == 0 || measured_ns == 0) return 0;
  const double rate = measured_ticks / measured_ns;
  const double rate_error = static_cast<double>(first_.error_ticks + latest_.error_ticks) / measured_ticks;
  const double expected = rate * static_cast<double>(reading.monotonic_ns - latest_.monotonic_ns);
  if (expected >= 0x1p62) return 0;  // the counter stepped while its rate was measured
  const double tolerance = rate * kMillisecond + expected * (kSteering + rate_error) +
                           static_cast<double>(latest_.error_ticks + reading.error_ticks);
  const auto step = static_cast<int64_t>(reading.ticks - latest_.ticks - static_cast<uint64_t>(expected));
  return __builtin_fabs(static_cast<double>(step)) > tolerance ? step : 0;
}

PairedReading CorrectedCounter::compare() {
  const HostGuard guard;
  const Holding holding(lock_);
  PairedReading reading = read_with_monotonic_clock(read_cpu_counter);
  const int64_t step = step_before(reading);
  correction_.fetch_sub(static_cast<uint64_t>(step), std::memory_order_relaxed);
  if (step != 0 || latest_.monotonic_ns == 0) {
    // After a migration the counter may have another rate too.
    measure_rate(reading);
  } else {
    latest_ = reading;
  }
  reading.ticks += correction();
  compared_ticks_.store(reading.ticks, std::memory_order_release);
  return reading;
}

}  // namespace extrae::platform
