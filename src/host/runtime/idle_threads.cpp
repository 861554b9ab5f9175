#include "host/runtime/idle_threads.h"

#include <array>
#include <atomic>

#include "shared/platform/host_guard.h"
#include "shared/platform/other_threads.h"

namespace extrae::runtime {
namespace {

// Filled from the front. Each store publishes a function that is ready to be called.
constinit std::array<std::atomic<unsigned (*)()>, 4> counters{};

}  // namespace

void add_idle_threads(unsigned (*count)()) {
  for (auto& place : counters) {
    unsigned (*none)() = nullptr;
    if (place.compare_exchange_strong(none, count)) return;
  }
}

bool has_active_threads() {
  const platform::QuietSection quiet;
  unsigned idle = 0;
  for (const auto& place : counters) {
    if (const auto count = place.load()) idle += count();
  }
  return platform::has_other_threads(platform::Counted::kAlive, idle);
}

bool has_threads_able_to_run() {
  const platform::QuietSection quiet;
  return has_active_threads() && platform::has_other_threads(platform::Counted::kAbleToRun, 0);
}

}  // namespace extrae::runtime
