#include "runtime/lifecycle.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <utility>

#include "extrae/interface.h"
#include "platform/diagnostics.h"
#include "runtime/identity.h"
#include "runtime/idle_threads.h"
#include "runtime/merge_command.h"
#include "runtime/merge_job.h"
#include "runtime/module_files.h"
#include "runtime/process.h"
#include "runtime/recorder.h"
#include "runtime/run_hooks.h"
#include "runtime/session_list.h"
#include "runtime/session_settings.h"
#include "runtime/thread_binding.h"
#include "runtime/thread_state.h"

namespace extrae::runtime {
namespace {

// Who holds the run open. The process lock guards these.
constinit uint32_t holders = 0;  // one bit for each front-end
constinit bool has_waiting_fini = false;
constinit std::atomic<bool> is_started_by_mpi{false};  // read without the lock
constinit SessionList sessions;
// What was going on when the first session came, and goes on after the last unless there is a fini.
enum class BeforeSessions : uint8_t { kNothing, kEmptyRun, kRecordingRun };
constinit BeforeSessions before_sessions = BeforeSessions::kNothing;

// An exit destroys what other threads may use, and untraced it would end them a moment later. So if there are
// any, the merge comes first, and after that no merge is waited for while they run.
constinit std::atomic<pid_t> exiting_process{0};  // a forked child has its own exit
constinit std::atomic<bool> is_merging_first{false};
constinit bool has_merged_first = false;  // only the exiting thread uses it
// Their messages wait until it is known that no later merge takes their place.
constinit std::atomic<MergeJob*> first_jobs{nullptr};

std::string_view run_outputs(const LockedProcess& process) {
  const config::Settings& settings = process->settings();
  return settings.merges_at_end() ? settings.text(config::Setting::kOutput) : "";
}

// `later_outputs` need no second job.
MergeJob* prepare_session(const LockedProcess& process, const Session& session,
                          std::string_view later_outputs) {
  const bool has_own_outputs = !session.outputs.empty() && session.outputs != later_outputs &&
                               session.incarnation == process->incarnation();
  return has_own_outputs ? process->prepare_outputs(session.outputs) : nullptr;
}

// Frees the session, and puts the job for its outputs before `later`.
MergeJob* close_session(const LockedProcess& process, Session* session, std::string_view later_outputs,
                        MergeJob* later) {
  MergeJob* job = prepare_session(process, *session, later_outputs);
  platform::free_pages(session, sizeof *session);
  return one_after_another(job, later);
}

// The calling thread keeps its stream like any other: this may be a signal handler inside one of its events.
MergeJob* stop_process(const LockedProcess& process, Session* stopping) {
  note_system_thread_name(process);
  holders = 0;
  has_waiting_fini = false;
  is_started_by_mpi = false;
  MergeJob* jobs = nullptr;
  if (stopping != nullptr) jobs = close_session(process, stopping, run_outputs(process), jobs);
  while (Session* session = sessions.take_any())
    jobs = close_session(process, session, run_outputs(process), jobs);
  // The run's own come last, since they may remove the raw files.
  return one_after_another(jobs, process->stop());
}

void collect_last_records() {
  collect_late_records();
  if (auto recorder = Recorder::if_bound()) recorder.flush();
}

MergeJob* stop_run() {
  collect_last_records();
  MergeJob* jobs = stop_process(LockedProcess(), nullptr);
  tell_modules();
  return jobs;
}

bool merge(MergeJob* jobs) {
  if (jobs == nullptr) return true;
  first_jobs = nullptr;
  if (exiting_process != getpid() || !has_active_threads()) return run_merge(jobs);
  run_detached(jobs, Later::kAtOnce);
  discard(jobs);
  return true;
}

bool end_run() { return merge(stop_run()); }

const Stream* own_stream(const LockedProcess& process) {
  return is_this_thread_bound(process) ? this_thread.stream : nullptr;
}

// Leaves the sessions and the run open.
MergeJob* save_run() {
  collect_last_records();
  const LockedProcess process;
  note_system_thread_name(process);
  MergeJob* jobs = process->prepare_run_outputs();
  for (const Session* session = sessions.first(); session != nullptr; session = session->next)
    jobs = one_after_another(prepare_session(process, *session, run_outputs(process)), jobs);
  if (Recording* recording = process->recording_if_open()) recording->save(own_stream(process));
  return jobs;
}

// Every microsecond here is one more in which other threads run among destroyed objects.
void end_after_first_merge() {
  Recording::SinceSave since{.has_records = false, .has_own_records = false};
  if (const LockedProcess process; Recording* recording = process->recording_if_open())
    since = recording->leave(own_stream(process));
  const bool merges_again = since.has_records && !has_active_threads();
  if (!merges_again && !since.has_own_records) relay_messages(first_jobs);
  if (!merges_again && since.are_in_files) return;
  MergeJob* jobs = stop_run();
  if (since.has_records) {
    merge(jobs);
  } else {
    discard(jobs);
  }
}

// What a callback relies on may be gone during exit, so it is called only if it never was.
void ask_task_callbacks_at_exit() {
  if (LockedProcess()->recording_if_open() != nullptr) ask_task_callbacks_if_new();
}

void note_what_came_before(const LockedProcess& process) {
  if (!sessions.empty()) return;
  before_sessions = BeforeSessions::kNothing;
  if (!process->is_started()) return;
  before_sessions =
      process->recording_if_open() != nullptr ? BeforeSessions::kRecordingRun : BeforeSessions::kEmptyRun;
}

// The priorities put us before the program's own constructors, and after its destructors, in a static link.
[[gnu::constructor(101)]] void on_load() {
  const platform::QuietSection quiet;
  remember_installed_command();
  remember_module_directory();
  const bool unsets_preload = LockedProcess()->settings().is_on(config::Setting::kUnsetPreload);
  if (unsets_preload) unsetenv("LD_PRELOAD");  // NOLINT(concurrency-mt-unsafe): the user asked for it
  start_modules();
}

[[gnu::destructor(101)]] void on_unload() {
  if (!LockedProcess::is_available_at_exit()) return;
  if (exiting_process.exchange(getpid()) == getpid() && has_merged_first) {
    end_after_first_merge();
    return;
  }
  ask_task_callbacks_at_exit();
  end_run();
  stop_watching_thread_exits(LockedProcess());
}

}  // namespace

void begin_exit() {
  if (!LockedProcess::is_available_at_exit() || exiting_process.exchange(getpid()) == getpid()) return;
  has_merged_first = LockedProcess()->is_started() && has_active_threads();
  if (!has_merged_first) return;
  ask_task_callbacks_at_exit();
  is_merging_first = true;
  MergeJob* jobs = save_run();
  if (run_quietly(jobs)) run_detached(jobs, Later::kAfterExit);
  first_jobs = jobs;
  is_merging_first = false;
}

bool is_merging_at_exit() { return is_merging_first; }

void init(unsigned front_end) {
  bool is_first_holder = false;
  {
    const LockedProcess process;
    config::Settings& settings = process->settings();
    if (process->recording_if_open() == nullptr) settings.read_environment();
    const bool was_started = process->is_started();
    if (settings.asks_for_tracing()) process->start();
    if (!was_started) is_started_by_mpi = process->is_started() && front_end == EXTRAE_FRONT_END_MPI;
    if (!process->is_started()) {
      if (settings.declines_tracing()) return;
      platform::warn(
          {"tracing is off; set EXTRAE_OUTPUT=trace.prv to record, or EXTRAE_ON=0 to hide this line"});
      return;
    }
    is_first_holder = holders == 0;
    holders |= 1U << front_end;
  }
  start_modules();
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
    // A program may go on recording after MPI_Finalize.
    if (front_end == EXTRAE_FRONT_END_MPI && !has_waiting_fini) return;
    has_waiting_fini = holders != 0;
    before_sessions = BeforeSessions::kNothing;
    if (!process->is_started() || holders != 0 || !sessions.empty()) return;
  }
  ask_task_callbacks();
  end_run();
}

int start_session(std::span<const extrae_setting_t> wishes) {
  int id = 0;
  {
    const LockedProcess process;
    note_what_came_before(process);
    apply_session_settings(process, wishes);
    process->start();
    // Opened under this lock, so that a session on another thread joins rather than changes the settings.
    const Session* session = process->recording() != nullptr
                                 ? sessions.add(process->incarnation(), outputs_among(wishes))
                                 : nullptr;
    if (session != nullptr) {
      id = session->id;
      process->set_aside(session->outputs);
    }
    if (session == nullptr && before_sessions == BeforeSessions::kEmptyRun) process->start();
  }
  start_modules();
  ask_task_callbacks();
  if (id != 0) static_cast<void>(Recorder::for_control());
  return id;
}

bool stop_session(int id) {
  collect_late_records();
  ask_task_callbacks();
  MergeJob* jobs = nullptr;
  {
    const LockedProcess process;
    Session* session = sessions.take(id);
    if (session == nullptr) return id != 0;
    if (holders != 0 || !sessions.empty() || before_sessions == BeforeSessions::kRecordingRun) {
      // Those of the session that began the run are the run's, which would write them again at its end.
      if (session->outputs == process->settings().text(config::Setting::kOutput)) {
        process->settings().forget_session(config::Setting::kOutput);
      }
      jobs = close_session(process, session, "", nullptr);
    } else {
      jobs = stop_process(process, session);
      if (before_sessions == BeforeSessions::kEmptyRun) process->start();
    }
  }
  tell_modules();
  return merge(jobs);
}

bool lacks_command() {
  const LockedProcess process;
  return (process->settings().merges_at_end() || sessions.has_outputs()) && !has_command();
}

bool end_run_now() {
  ask_task_callbacks_if_new();
  return end_run();
}

bool writes_outputs() {
  const LockedProcess process;
  return process->recording_if_open() != nullptr && process->settings().merges_at_end() && sessions.empty();
}

void end_run_without_outputs() {
  LockedProcess()->settings().set(config::Setting::kDisableMerge, "1", config::Origin::kSession);
  end_run();
}

bool was_started_by_mpi() { return is_started_by_mpi; }

}  // namespace extrae::runtime
