// Measures each clock that could stamp events.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "host/runtime/tick_clock.h"
#include "tools/extrae/info/info.h"

namespace extrae::info {
namespace {

using format::TickSource;
using report::Unit;
using runtime::TickClock;

double ticks_per_ns(const TickClock& clock) {
  if (!clock.uses_counter()) return 1;
  const format::ClockAnchor first = clock.anchor();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const format::ClockAnchor last = clock.anchor();
  return static_cast<double>(last.ticks - first.ticks) /
         static_cast<double>(last.monotonic_ns - first.monotonic_ns);
}

struct Readings {
  uint64_t least_step = UINT64_MAX;  // in ticks; all ones if the clock stood still
  double cost_ns = HUGE_VAL;
};

// The quickest of many short batches is one that nothing interrupted.
Readings take_readings(const TickClock& clock) {
  constexpr int kBatches = 100;
  constexpr int kBatchSize = 1000;
  Readings readings;
  for (int batch = 0; batch < kBatches; ++batch) {
    uint64_t previous = clock.bare_reading();
    const uint64_t began = platform::monotonic_ns();
    for (int count = 0; count < kBatchSize; ++count) {
      const uint64_t ticks = clock.bare_reading();
      if (ticks > previous) readings.least_step = std::min(readings.least_step, ticks - previous);
      previous = ticks;
    }
    readings.cost_ns =
        std::min(readings.cost_ns, static_cast<double>(platform::monotonic_ns() - began) / kBatchSize);
  }
  return readings;
}

double to_tenths(double number) { return std::round(number * 10) / 10; }

std::vector<report::Cell> measure(const TickClock& clock, const char* name, const char* state) {
  const double rate = ticks_per_ns(clock);
  const Readings readings = take_readings(clock);
  report::Cell resolution;
  if (readings.least_step != UINT64_MAX && rate > 0)
    resolution = static_cast<uint64_t>(std::ceil(static_cast<double>(readings.least_step) / rate));
  return {name, state, to_tenths(rate * 1000), resolution,
          static_cast<uint64_t>(std::ceil(readings.cost_ns))};
}

}  // namespace

report::Table timers_table(config::ClockChoice choice) {
  report::Table table{.name = "timers",
                      .title = "Timers, for EXTRAE_CLOCK",
                      .columns = {{"name"},
                                  {"state"},
                                  {"rate_mhz", Unit::kNumber},
                                  {"resolution_ns", Unit::kNanoseconds},
                                  {"cost_ns", Unit::kNanoseconds}}};
  const TickSource chosen = TickClock::chosen_by(choice).source();
  const auto add = [&](TickSource source, const char* name, const char* state) {
    table.rows.push_back(measure(TickClock(source), name, source == chosen ? "in use" : state));
  };
  if (const std::string_view obstacle = platform::why_cpu_counter_is_unreadable(); !obstacle.empty()) {
    table.notes.push_back(fmt::format("The CPU counter cannot be used: {}.", obstacle));
  } else {
    const std::string_view doubt = platform::why_cpu_counter_is_unsafe();
    add(TickSource::kCpuCounter, "counter", doubt.empty() ? "usable" : "unsafe");
    if (!doubt.empty()) table.notes.push_back(fmt::format("`auto` avoids the CPU counter: {}.", doubt));
  }
  add(TickSource::kMonotonicClock, "monotonic", "usable");
  add(TickSource::kRawClock, "monotonic_raw", "usable");
  return table;
}

}  // namespace extrae::info
