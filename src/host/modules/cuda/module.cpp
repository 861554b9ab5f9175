// CUDA's driver calls InitializeInjection in the library that a variable names, when a program first uses it.
// Until then this module does nothing, and CUPTI is not loaded.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "host/modules/cuda/absence.h"
#include "host/modules/cuda/activities.h"
#include "host/modules/cuda/calls.h"
#include "host/modules/cuda/collector.h"
#include "host/modules/cuda/event_types.h"
#include "host/modules/support/untraced.h"
#include "shared/platform/clock.h"
#include "shared/platform/environment.h"

namespace extrae::modules::cuda {
namespace {

constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";

constinit std::atomic<bool> is_injected{false};
constinit bool is_anothers_variable = false;
constinit pid_t loaded_in = 0;

bool start_activities() {
  return has_succeeded(cupti().register_clock(platform::monotonic_ns)) &&
         has_succeeded(cupti().register_buffers(give_buffer, take_buffer)) &&
         std::ranges::all_of(kActivityKinds, [](auto kind) { return has_succeeded(cupti().enable(kind)); }) &&
         start_collector();
}

// Subscribing comes first: it fails if CUPTI has a client, whose buffers we would otherwise take.
void start() {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (!open_cupti() || !has_succeeded(cupti().subscribe(&subscriber, on_call, nullptr))) return;
  if (start_activities()) {
    define_types();
    enable_calls(subscriber);
    return;
  }
  for (const CUpti_ActivityKind kind : kActivityKinds) cupti().disable(kind);
  cupti().unsubscribe(subscriber);
}

[[gnu::constructor]] void on_load() {
  loaded_in = getpid();
  if (const std::string_view present = platform::variable(kInjectionVariable); !present.empty()) {
    is_anothers_variable = !present.ends_with("libextrae-cuda.so");
    return;
  }
  // The C library's: bash has a setenv of its own, which is not ready before its main.
  const auto set_variable = reinterpret_cast<decltype(&setenv)>(dlsym(RTLD_NEXT, "setenv"));
  Dl_info self;
  if (set_variable != nullptr && dladdr(&loaded_in, &self) != 0)
    set_variable(kInjectionVariable, self.dli_fname, 1);
}

[[gnu::destructor]] void on_exit() {
  if (loaded_in != getpid() || !is_gate_open()) return;
  call_untraced([] {
    if (!is_cuda_program() || Extrae_is_recording() == 0) return;
    if (const char* lack = what_the_machine_lacks()) {
      give_up({lack});
    } else if (is_anothers_variable && !is_injected) {
      give_up({kInjectionVariable, " names another tool, and CUDA starts only one"});
    }
  });
}

}  // namespace
}  // namespace extrae::modules::cuda

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace extrae::modules;
  if (!cuda::is_injected.exchange(true)) call_untraced(cuda::start);
  return 1;
}
