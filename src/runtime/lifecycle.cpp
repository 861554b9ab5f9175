#include "runtime/lifecycle.h"

#include <cstdlib>

#include "platform/diagnostics.h"
#include "runtime/identity.h"
#include "runtime/merge_job.h"
#include "runtime/process.h"
#include "runtime/recorder.h"
#include "runtime/thread_binding.h"

namespace extrae::runtime {
namespace {

// Who holds the run open. The process lock guards both.
constinit uint32_t holders = 0;  // one bit for each front-end
constinit uint32_t sessions = 0;

// The calling thread keeps its stream like any other: this may be a signal handler inside one of its events.
bool end_run() {
  if (auto recorder = Recorder::if_bound()) recorder.flush();
  MergeJob* job = nullptr;
  {
    const LockedProcess process;
    note_system_thread_name(process);
    holders = 0;
    sessions = 0;
    job = process->stop();
  }
  return run_merge(job);
}

void apply_session_setting(const LockedProcess& process, const extrae_setting_t& wish) {
  const std::string_view name = wish.name != nullptr ? wish.name : "(null)";
  const config::SettingInfo* known = config::find_setting(name);
  if (known == nullptr) {
    platform::warn({"ignoring the setting '", name, "': there is none of that name"});
    return;
  }
  const std::string_view value = wish.value != nullptr ? wish.value : "";
  const config::Setting setting = config::setting_of(*known);
  if (process->recording_if_open() != nullptr && setting != config::Setting::kOutput) {
    if (process->settings().text(setting) == value) return;
    platform::warn({"ignoring the setting '", name, "': tracing has already begun"});
    return;
  }
  process->settings().set(setting, value, config::Origin::kSession);
}

// Or its outputs would also hold what this process recorded earlier.
void set_apart_from_earlier_runs(const LockedProcess& process) {
  config::Settings& settings = process->settings();
  if (process->recording_number() == 0 || !settings.text(config::Setting::kRunId).empty()) return;
  platform::FixedText<48> run_id;
  run_id.assign({config::kOwnRunPrefix, platform::decimal(platform::random_number())});
  settings.set(config::Setting::kRunId, run_id, config::Origin::kSession);
}

// The priorities put us before the program's own constructors, and after its destructors, in a static link.
[[gnu::constructor(101)]] void on_load() {
  const platform::QuietSection quiet;
  remember_installed_command();
  const bool unsets_preload = LockedProcess()->settings().is_on(config::Setting::kUnsetPreload);
  if (unsets_preload) unsetenv("LD_PRELOAD");  // NOLINT(concurrency-mt-unsafe): the user asked for it
}

[[gnu::destructor(101)]] void on_exit() {
  if (!LockedProcess::is_available_at_exit()) return;
  // What a callback relies on may be gone by now, so it is called only if it never was.
  if (LockedProcess()->recording_if_open() != nullptr) ask_task_callbacks_if_new();
  end_run();
  stop_watching_thread_exits(LockedProcess());
}

}  // namespace

void init(unsigned front_end) {
  bool is_first_holder = false;
  {
    const LockedProcess process;
    config::Settings& settings = process->settings();
    if (process->recording_if_open() == nullptr) settings.read_environment();
    if (settings.asks_for_tracing()) process->start();
    if (!process->is_started()) {
      if (settings.declines_tracing()) return;
      platform::warn(
          {"tracing is off; set EXTRAE_OUTPUT=trace.prv to record, or EXTRAE_ON=0 to hide this line"});
      return;
    }
    is_first_holder = holders == 0;
    holders |= 1U << front_end;
  }
  ask_task_callbacks();
  // Even if the files cannot be opened: the other tasks are waiting at the barrier.
  static_cast<void>(Recorder::for_control());
  if (is_first_holder && wait_at_barrier()) {
    const LockedProcess process;
    if (Recording* recording = process->recording_if_open()) {
      recording->define(process->clock().now(), format::Tag::kBarrierExit, 0);
    }
  }
}

void fini(unsigned front_end) {
  {
    const LockedProcess process;
    holders &= ~(1U << front_end);
    if (!process->is_started() || holders != 0 || sessions != 0) return;
  }
  ask_task_callbacks();
  end_run();
}

bool start_session(std::span<const extrae_setting_t> wishes) {
  {
    const LockedProcess process;
    config::Settings& settings = process->settings();
    if (process->recording_if_open() == nullptr) settings.read_environment();
    for (const extrae_setting_t& wish : wishes) apply_session_setting(process, wish);
    settings.set(config::Setting::kOn, "1", config::Origin::kSession);
    if (!process->is_started()) set_apart_from_earlier_runs(process);
    process->start();
  }
  ask_task_callbacks();
  static_cast<void>(Recorder::for_control());
  const LockedProcess process;
  if (process->is_started()) ++sessions;
  return process->is_started();
}

bool stop_session() {
  {
    const LockedProcess process;
    if (sessions == 0 || --sessions != 0 || holders != 0) return true;
  }
  ask_task_callbacks();
  return end_run();
}

bool is_started() {
  if (read_epoch() == kUnsettled) return LockedProcess()->is_started();
  return __atomic_load_n(&fork_wiped.is_started, __ATOMIC_RELAXED);
}

bool is_recording() {
  if (!is_started()) return false;
  poll_control_file_if_due();
  const uint32_t gate = read_gate();
  return gate != kClosed && gate != kWaiting;
}

void flush() {
  if (!is_started()) return;
  ask_task_callbacks();
  if (auto recorder = Recorder::for_control()) recorder.flush();
}

void pause() {
  if (read_gate() == kClosed) return;
  auto recorder = Recorder::for_control();
  const bool has_changed = LockedProcess()->set_paused(true, recorder.ticks());
  if (recorder && has_changed) recorder.record(format::Tag::kTracing, 0);
}

void restart() {
  if (read_epoch() == kClosed) return;
  auto recorder = Recorder::for_control();
  if (read_gate() == kClosed) LockedProcess()->set_paused(false, recorder.ticks());
  // As in Extrae, also when there was no pause.
  if (recorder) recorder.record(format::Tag::kTracing, 1);
}

void refuse(std::string_view problem, uint64_t records) {
  const LockedProcess process;
  if (!process->settings().asks_for_tracing()) return;
  platform::warn({problem});
  if (Recording* recording = process->recording()) recording->count_refused(records);
}

}  // namespace extrae::runtime
