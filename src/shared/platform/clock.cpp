#include "shared/platform/clock.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <ctime>

#include "shared/platform/cpu_counter.h"
#include "shared/platform/file_system.h"

namespace extrae::platform {
namespace {

// Set before tracing starts, and publishes nothing else.
constinit std::atomic<bool> counter_traps{false};

uint64_t read_clock(clockid_t clock) {
  timespec time{};
  if (counter_traps.load(std::memory_order_relaxed)) [[unlikely]] {
    syscall(SYS_clock_gettime, clock, &time);
  } else {
    clock_gettime(clock, &time);
  }
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(time.tv_nsec);
}

}  // namespace

uint64_t monotonic_ns() { return read_clock(CLOCK_MONOTONIC); }
uint64_t monotonic_raw_ns() { return read_clock(CLOCK_MONOTONIC_RAW); }
uint64_t wall_ns() { return read_clock(CLOCK_REALTIME); }

std::string_view why_cpu_counter_is_unreadable() {
  if (kCpuCounterClockSource.empty()) return "there is no back end for this processor";
  // Kernels that cannot forbid the counter refuse the question.
  int mode = PR_TSC_ENABLE;
  if (prctl(PR_GET_TSC, &mode, 0, 0, 0) != 0 || mode != PR_TSC_SIGSEGV) return {};
  counter_traps.store(true, std::memory_order_relaxed);
  return "reading it is forbidden by PR_SET_TSC";
}

std::string_view why_cpu_counter_is_unsafe() {
  std::array<char, 64> buffer{};
  if (read_line("/sys/devices/system/clocksource/clocksource0/current_clocksource", buffer) !=
      kCpuCounterClockSource) {
    return "the kernel does not keep its own time with it";
  }
  return cpu_counter_is_steady() ? "" : "its rate changes with the processor's power state";
}

PairedReading read_with_monotonic_clock(uint64_t (*read_ticks)()) {
  PairedReading best{};
  uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const uint64_t before = read_ticks();
    const uint64_t clock = monotonic_ns();
    const uint64_t width = read_ticks() - before;
    if (width < narrowest) {
      narrowest = width;
      best = {.ticks = before + width / 2, .monotonic_ns = clock, .error_ticks = width / 2 + 1};
    }
  }
  return best;
}

}  // namespace extrae::platform
