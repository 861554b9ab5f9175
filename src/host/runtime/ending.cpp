#include "host/runtime/ending.h"

#include <unistd.h>

#include <atomic>

#include "host/runtime/identity.h"
#include "host/runtime/lifecycle.h"
#include "host/runtime/merge_job.h"
#include "host/runtime/process.h"
#include "host/runtime/run_hooks.h"
#include "host/runtime/thread_binding.h"
#include "shared/platform/other_threads.h"

namespace extrae::runtime {
namespace {

// The first two hold a process id, so that they are false for a forked child. All are sequentially
// consistent.
constinit std::atomic<pid_t> exiting_process{0};
constinit std::atomic<pid_t> leaves_outputs{0};
constinit std::atomic<bool> is_merging_first{false};
// Their messages wait until it is known that no later merge takes their place.
constinit std::atomic<MergeJob*> first_jobs{nullptr};
constinit bool has_merged_first = false;  // only the exiting thread uses it

// Whether any other thread may still run the program's code.
bool has_active_threads() {
  const platform::QuietSection quiet;
  return platform::has_other_threads(platform::Counted::kAlive, count_idle_threads());
}

// For when no destructor is left that could wake those that wait.
bool has_threads_able_to_run() {
  const platform::QuietSection quiet;
  return has_active_threads() && platform::has_other_threads(platform::Counted::kAbleToRun, 0);
}

// If raw files are to be removed, every process merges, so that the last one does that.
bool is_merged_by_another() {
  if (leaves_outputs.exchange(0) != platform::this_process_id() || !writes_outputs()) return false;
  collect_late_records();
  const LockedProcess process;
  Recording* recording = process->recording_if_open();
  if (recording == nullptr || !process->settings().is_on(config::Setting::kKeepRaw)) return false;
  const Recording::SinceSave since = recording->since_save(nullptr);
  return !since.has_records && since.are_in_files;
}

// Every microsecond here is one more in which other threads run among destroyed objects.
void end_after_first_merge() {
  Recording::SinceSave since{.has_records = false, .has_own_records = false};
  if (const LockedProcess process; Recording* recording = process->recording_if_open()) {
    since = recording->since_save(stream_of_this_thread(process));
    if (!since.has_records && since.are_in_files) recording->remove_live_file();
  }
  const bool merges_again = since.has_records && !has_threads_able_to_run();
  if (!merges_again && !since.has_own_records) relay_messages(first_jobs);
  if (!merges_again && since.are_in_files) return;
  MergeJob* jobs = stop_run();
  if (merges_again) {
    run_merge(jobs);
    return;
  }
  if (since.has_records) run_detached(jobs, Later::kAtOnce);
  discard(jobs);
}

// What a callback relies on may be gone during exit, so it is called only if it never was.
void ask_task_callbacks_at_exit() {
  if (LockedProcess()->recording_if_open() != nullptr) ask_task_callbacks_if_new();
}

// The priority puts us after the program's own destructors in a static link.
[[gnu::destructor(101)]] void on_unload() {
  if (!LockedProcess::is_available_at_exit()) return;
  if (exiting_process.exchange(platform::this_process_id()) == platform::this_process_id() &&
      has_merged_first) {
    end_after_first_merge();
    return;
  }
  ask_task_callbacks_at_exit();
  end_run();
  stop_watching_thread_exits(LockedProcess());
}

}  // namespace

bool merge(MergeJob* jobs) {
  if (jobs == nullptr) return true;
  first_jobs = nullptr;
  if (exiting_process != platform::this_process_id() || !has_active_threads()) return run_merge(jobs);
  run_detached(jobs, Later::kAtOnce);
  discard(jobs);
  return true;
}

bool end_run() {
  if (!is_merged_by_another()) return merge(stop_run());
  discard(stop_run());
  return true;
}

void leave_outputs_to_another() {
  discard(save_run());
  leaves_outputs = platform::this_process_id();
}

void begin_exit() {
  if (!LockedProcess::is_available_at_exit() ||
      exiting_process.exchange(platform::this_process_id()) == platform::this_process_id())
    return;
  has_merged_first = LockedProcess()->is_started() && has_active_threads();
  if (!has_merged_first) return;
  ask_task_callbacks_at_exit();
  is_merging_first = true;
  const bool is_merged = is_merged_by_another();
  MergeJob* jobs = save_run();
  if (is_merged || run_quietly(jobs)) run_detached(jobs, Later::kAfterExit);
  first_jobs = jobs;
  is_merging_first = false;
}

bool is_merging_at_exit() { return is_merging_first; }

}  // namespace extrae::runtime
