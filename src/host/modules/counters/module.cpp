// Connects the counters and the usage figures to the runtime.
#include "host/modules/counters/readings.h"
#include "host/modules/counters/usage.h"
#include "host/modules/support/runtime.h"

namespace extrae::modules::counters {
namespace {

void follow_run() {
  follow_usage_settings();
  follow_counter_settings();
}

constexpr extrae_run_hooks_t kRunHooks{.follow_run = follow_run, .read_usage = read_usage};

[[gnu::constructor]] void on_load() { runtime().add_run_hooks(&kRunHooks); }

}  // namespace
}  // namespace extrae::modules::counters
