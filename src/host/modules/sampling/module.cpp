// Connects sampling to the runtime.
#include "host/modules/sampling/handler.h"
#include "host/modules/sampling/watcher.h"
#include "host/modules/support/thread_stacks.h"
#include "host/modules/support/untraced.h"

namespace extrae::modules::sampling {
namespace {

// Written once, at load.
constinit uint64_t default_period_ns = 0;

void follow_run() {
  const Plan plan = read_plan(default_period_ns);
  if (plan.period_ns != 0) {
    read_caller_levels();
    runtime().start_counters();
  }
  follow_plan(plan);
}

constexpr extrae_run_hooks_t kRunHooks{.follow_run = follow_run, .read_usage = nullptr};

[[gnu::constructor]] void on_load() {
  // If the settings brought the module in, a later run that gives no period wants no samples.
  if (Setting("sampling_period").text().empty()) default_period_ns = 10'000'000;
  // Looks sigaction up now. The watcher would wait for the loader to do so, holding a lock that we need here.
  has_signal();
  call_in_forked_child([] {
    if (has_stack_to_record()) runtime().call_untraced(follow_plan_in_child);
  });
  runtime().add_idle_threads(count_watchers);
  runtime().add_run_hooks(&kRunHooks);
}

}  // namespace
}  // namespace extrae::modules::sampling
