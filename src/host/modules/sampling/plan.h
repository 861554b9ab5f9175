// When samples are taken.
#pragma once

#include <cstdint>
#include <ctime>

namespace extrae::modules::sampling {

enum class Clock : uint8_t { kCpu, kUserCpu, kReal };

struct Plan {
  uint64_t period_ns = 0;  // 0 for no samples
  uint64_t variability_ns = 0;
  Clock clock = Clock::kCpu;

  bool operator==(const Plan&) const = default;
};

// From the settings of the run, if there is one. `default_period_ns` applies if they give no period.
Plan read_plan(uint64_t default_period_ns);

// For a new timer. It begins anywhere in its period, so that a short thread has its fair chance of a sample.
itimerspec first_expiries(const Plan& plan);
// For a timer whose next expiry is drawn at random within the variability. Signal-safe.
itimerspec next_expiries(uint64_t period_ns, uint64_t variability_ns);

}  // namespace extrae::modules::sampling
