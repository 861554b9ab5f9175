#include "platform/clock.h"

#include <array>
#include <ctime>

#include "platform/cpu_counter.h"
#include "platform/file_system.h"

namespace extrae::platform {
namespace {

uint64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(time.tv_nsec);
}

}  // namespace

uint64_t monotonic_ns() { return read_clock(CLOCK_MONOTONIC); }
uint64_t wall_ns() { return read_clock(CLOCK_REALTIME); }

bool cpu_counter_is_safe() {
  std::array<char, 64> buffer{};
  return read_line("/sys/devices/system/clocksource/clocksource0/current_clocksource", buffer) ==
             kCpuCounterClockSource &&
         cpu_counter_is_steady();
}

CounterReading read_counter_and_clock() {
  CounterReading best{};
  uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const uint64_t before = read_cpu_counter();
    const uint64_t clock = monotonic_ns();
    const uint64_t width = read_cpu_counter() - before;
    if (width < narrowest) {
      narrowest = width;
      best = {.ticks = before + width / 2, .monotonic_ns = clock};
    }
  }
  return best;
}

}  // namespace extrae::platform
