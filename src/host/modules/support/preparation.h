// What a module does before its first record: it reads its settings, once for each run.
#pragma once

#include <atomic>
#include <cerrno>
#include <string_view>

#include <span>
#include "host/modules/support/runtime.h"

namespace extrae::modules {

// Runs a step once for each start of tracing, and again in a forked child. It takes no lock, so threads that
// arrive together all run it: the step must bear that.
class OncePerRun {
 public:
  template <typename Step>
  void operator()(Step step) {
    const uint32_t gate = read_gate();
    if (gate != gate_.load(std::memory_order_acquire)) [[unlikely]] {
      run(step, gate);
    }
  }

 private:
  // Out of line, since settings take much stack.
  template <typename Step>
  [[gnu::noinline]] void run(Step step, uint32_t gate) {
    step();
    gate_.store(gate, std::memory_order_release);
  }

  std::atomic<uint32_t> gate_{EXTRAE_GATE_CLOSED};
};

// One at a time on the stack, which may be a signal handler's.
[[gnu::noinline]] inline bool is_setting_on(const char* name) { return Setting(name).is_on(); }

// 0 unless the settings begin in burst mode.
inline uint64_t initial_burst_threshold_ns() {
  constexpr uint64_t kUsualThresholdNs = 10'000'000;
  if (!Setting("initial_mode").text().starts_with("burst")) return 0;
  const Setting threshold("burst_threshold");
  return threshold.text().empty() ? kUsualThresholdNs : std::max<uint64_t>(1, threshold.number());
}

// It tells a module whether a later run has other settings.
inline uint64_t hash_of_settings(std::span<const char* const> names) {
  uint64_t hash = 0;
  for (const char* name : names) hash = hash * 31 + std::hash<std::string_view>()(Setting(name).text());
  return hash;
}

// A job script's LD_PRELOAD also reaches the merger, which must not add a run to the files that it reads.
inline bool is_our_own_command() {
  const std::string_view name = program_invocation_short_name;
  return name == "extrae" || name == "extrae-cmd" || name == "mpi2prv" || name == "mpimpi2prv";
}

}  // namespace extrae::modules
