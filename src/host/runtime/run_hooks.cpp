#include "host/runtime/run_hooks.h"

#include <array>
#include <atomic>
#include <cerrno>

#include "host/runtime/module_files.h"
#include "host/runtime/process.h"
#include "host/runtime/thread_binding.h"
#include "host/runtime/thread_state.h"

namespace extrae::runtime {
namespace {

consteval config::Setting named(std::string_view name) {
  return static_cast<config::Setting>(config::row_of(name));
}

// Filled from the front. Each store publishes a module that is ready to be called.
constinit std::array<std::atomic<const extrae_run_hooks_t*>, 4> all_hooks{};
constinit std::array<std::atomic<unsigned (*)()>, 4> idle_counters{};
constinit std::atomic<uint32_t> latest_recording{0};
constinit std::atomic<void (*)()> collector{nullptr};

template <typename Hook>
void add_to(std::array<std::atomic<Hook*>, 4>& places, Hook* hook) {
  for (auto& place : places) {
    if (Hook* none = nullptr; place.compare_exchange_strong(none, hook)) return;
  }
}

}  // namespace

void add_run_hooks(const extrae_run_hooks_t* hooks) {
  watch_thread_exits(LockedProcess());
  add_to(all_hooks, hooks);
  tell_modules();
}

void start_modules() {
  bool wants_counters = false;
  bool wants_samples = false;
  bool wants_others = false;
  if (const LockedProcess process; !process->is_started()) {
    // A misspelt variable may be why tracing is off.
    if (!process->settings().declines_tracing()) process->settings().report_misspelt();
  } else {
    const config::Settings& settings = process->settings();
    wants_others = settings.wanted_modules().any();
    wants_counters = !settings.text(named("counters")).empty() || wants_usage(settings);
    wants_samples = !settings.text(named("sampling_period")).empty();
  }
  if (wants_others) {
    const config::ModuleSet absent = config::find_absent_modules();
    LockedProcess()->settings().note_absent_modules(absent);
  }
  if (wants_counters || wants_samples) {
    const platform::QuietSection quiet;
    const Untraced untraced;
    if (wants_counters) load_module("counters");
    if (wants_samples) load_module("sampling");
  }
  tell_modules();
}

void tell_modules() {
  for (const auto& place : all_hooks) {
    const extrae_run_hooks_t* hooks = place.load();
    if (hooks == nullptr) return;
    const platform::QuietSection quiet;
    const Untraced untraced;
    hooks->follow_run();
  }
}

void set_collector(void (*collect)()) { collector = collect; }

void collect_late_records() {
  if (const auto collect = collector.load()) collect();
}

void add_idle_threads(unsigned (*count)()) { add_to(idle_counters, count); }

unsigned count_idle_threads() {
  unsigned idle = 0;
  for (const auto& place : idle_counters) {
    if (const auto count = place.load()) idle += count();
  }
  return idle;
}

bool wants_usage(const config::Settings& settings) {
  return settings.is_on(named("rusage")) || settings.is_on(named("memusage"));
}

bool is_first_in_recording(uint32_t recording_number) {
  return latest_recording.exchange(recording_number) != recording_number;
}

size_t read_usage(bool is_start, extrae_type_t* types, extrae_value_t* values) {
  for (const auto& place : all_hooks) {
    const extrae_run_hooks_t* hooks = place.load();
    if (hooks == nullptr || hooks->read_usage == nullptr) continue;
    const Untraced untraced;
    return hooks->read_usage(is_start ? 1 : 0, types, values);
  }
  return 0;
}

// Only the slow path looks at the mark. The next call that takes it opens the fast one again.
Untraced::Untraced() : saved_errno_(errno), was_untraced_(this_thread.is_untraced) {
  this_thread.is_untraced = true;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (this_thread.fast_key != kBusy) this_thread.fast_key = kSlowOnly;
}

Untraced::~Untraced() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  this_thread.is_untraced = was_untraced_;
  errno = saved_errno_;
}

}  // namespace extrae::runtime
