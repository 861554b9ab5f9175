// What an instrumented function's entry plus exit costs, with its share of the writes. Run it in an empty
// directory.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "counter_read.h"
#include "extrae/extrae.h"
#include "instrumented.h"

// So that the calls have a caller, as they do in a program.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compiler's names
extern "C" void __cyg_profile_func_enter(void* function, void* call_site);
extern "C" void __cyg_profile_func_exit(void* function, void* call_site);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

constexpr uint64_t kCalls = 1'000'000;

[[gnu::noinline]] double call_ns(void (*function)()) {
  __cyg_profile_func_enter(reinterpret_cast<void*>(call_ns), __builtin_return_address(0));
  const uint64_t began = extrae::platform::monotonic_ns();
  for (uint64_t call = 0; call < kCalls; ++call) function();
  const uint64_t elapsed = extrae::platform::monotonic_ns() - began;
  __cyg_profile_func_exit(reinterpret_cast<void*>(call_ns), __builtin_return_address(0));
  return static_cast<double>(elapsed) / kCalls;
}

void report(const char* name, void (*function)(), bool is_tracing) {
  std::vector<double> times;
  std::vector<double> ratios;
  for (int round = 0; round < 15; ++round) {
    if (is_tracing) Extrae_init();
    times.push_back(call_ns(function));
    ratios.push_back(times.back() / counter_read_ns(kCalls));
    Extrae_fini();
    std::filesystem::remove_all("set-0");
  }
  std::ranges::sort(times);
  std::ranges::sort(ratios);
  std::printf("%-38s %8.1f %14.2f %.2f-%.2f\n", name, times[7], ratios[7], ratios[3], ratios[11]);
}

}  // namespace

int main() {
  setenv("EXTRAE_ON", "1", 1);
  // A process reads its filter once.
  if (fork() == 0) {
    report("function entry and exit, off", recorded_function, false);
    report("function entry and exit", recorded_function, true);
    return 0;
  }
  wait(nullptr);
  std::ofstream("filter") << "filtered_function -- 0\n";
  setenv("EXTRAE_FILTER", "filter", 1);
  report("function entry and exit, past a filter", recorded_function, true);
  report("function entry and exit, filtered out", filtered_function, true);
}
