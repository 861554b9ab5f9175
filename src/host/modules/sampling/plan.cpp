#include "host/modules/sampling/plan.h"

#include <algorithm>
#include <array>

#include "host/modules/support/preparation.h"
#include "shared/platform/clock.h"

namespace extrae::modules::sampling {
namespace {

constexpr uint64_t kShortestPeriodNs = 100'000;
constexpr uint64_t kLongestPeriodNs = UINT64_MAX / 4;

// These inherit LD_PRELOAD on the way to the program. Each would become a task of its trace.
bool is_launcher() {
  constexpr auto kLaunchers = std::to_array<std::string_view>(
      {"sh",      "bash",           "dash",    "ksh",    "zsh",     "csh",   "tcsh",    "env",   "time",
       "timeout", "unshare",        "nsenter", "mpirun", "mpiexec", "orted", "orterun", "prted", "prterun",
       "srun",    "hydra_pmi_proxy"});
  const std::string_view name = program_invocation_short_name;
  return std::ranges::count(kLaunchers,
                            std::string_view(name.data(), std::min(name.find('.'), name.size()))) > 0;
}

Clock read_clock() {
  const Setting name("sampling_clocktype");
  if (name.text() == "real") return Clock::kReal;
  return name.text() == "virtual" ? Clock::kUserCpu : Clock::kCpu;
}

uint64_t read_time(const char* name, uint64_t otherwise) {
  const Setting time(name);
  return time.text().empty() ? otherwise : time.number();
}

timespec to_timespec(uint64_t ns) {
  constexpr uint64_t kSecond = 1'000'000'000;
  return {static_cast<time_t>(ns / kSecond), static_cast<time_t>(ns % kSecond)};
}

uint64_t draw_below(uint64_t limit) {
  const uint64_t scattered = platform::monotonic_ns() * 0x9e3779b97f4a7c15;
  return (scattered ^ scattered >> 32) % limit;
}

}  // namespace

Plan read_plan(uint64_t default_period_ns) {
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED || is_our_own_command() || is_launcher()) return {};
  const uint64_t requested = read_time("sampling_period", default_period_ns);
  if (requested == 0) return {};
  if (requested < kShortestPeriodNs) runtime().warn("sampling every 100us, which is the shortest period");
  const uint64_t period = std::clamp(requested, kShortestPeriodNs, kLongestPeriodNs);
  const uint64_t variability = read_time("sampling_variability", 0);
  if (variability > period) runtime().warn("the variability of sampling is cut to its period");
  return {period, std::min(variability, period), read_clock()};
}

itimerspec first_expiries(const Plan& plan) {
  uint64_t first = draw_below(plan.period_ns);
  // A CPU timer fires at the next tick, which a short thread may not live to see. So this draws a tick.
  if (timespec tick{}; plan.clock != Clock::kReal && clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0)
    first -= first % static_cast<uint64_t>(std::max(tick.tv_nsec, 1L));
  return {.it_interval = to_timespec(plan.period_ns), .it_value = to_timespec(first + 1)};
}

itimerspec next_expiries(uint64_t period_ns, uint64_t variability_ns) {
  const uint64_t first = period_ns - variability_ns + draw_below(2 * variability_ns + 1);
  return {.it_interval = to_timespec(period_ns), .it_value = to_timespec(std::max(first, kShortestPeriodNs))};
}

}  // namespace extrae::modules::sampling
