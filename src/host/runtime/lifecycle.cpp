#include "host/runtime/lifecycle.h"

#include <atomic>
#include <cstdlib>

#include "extrae/interface.h"
#include "host/runtime/ending.h"
#include "host/runtime/identity.h"
#include "host/runtime/merge_command.h"
#include "host/runtime/merge_job.h"
#include "host/runtime/module_files.h"
#include "host/runtime/process.h"
#include "host/runtime/recorder.h"
#include "host/runtime/run_hooks.h"
#include "host/runtime/session_list.h"
#include "host/runtime/session_settings.h"
#include "host/runtime/thread_binding.h"
#include "host/runtime/watcher.h"
#include "shared/platform/diagnostics.h"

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

MergeJob* save_process(const LockedProcess& process) {
  note_system_thread_name(process);
  MergeJob* jobs = process->prepare_run_outputs();
  for (const Session* session = sessions.first(); session != nullptr; session = session->next)
    jobs = one_after_another(prepare_session(process, *session, run_outputs(process)), jobs);
  if (Recording* recording = process->recording_if_open()) recording->save(stream_of_this_thread(process));
  return jobs;
}

void collect_last_records() {
  collect_late_records();
  if (auto recorder = Recorder::if_bound()) recorder.flush();
}

void note_what_came_before(const LockedProcess& process) {
  if (!sessions.empty()) return;
  before_sessions = BeforeSessions::kNothing;
  if (!process->is_started()) return;
  before_sessions =
      process->recording_if_open() != nullptr ? BeforeSessions::kRecordingRun : BeforeSessions::kEmptyRun;
}

// The priority puts us before the program's own constructors in a static link.
[[gnu::constructor(101)]] void on_load() {
  const platform::QuietSection quiet;
  remember_installed_command();
  remember_module_directory();
  const bool unsets_preload = LockedProcess()->settings().is_on(config::Setting::kUnsetPreload);
  if (unsets_preload) unsetenv("LD_PRELOAD");  // NOLINT(concurrency-mt-unsafe): the user asked for it
  start_modules();
}

}  // namespace

MergeJob* stop_run() {
  collect_last_records();
  MergeJob* jobs = stop_process(LockedProcess(), nullptr);
  tell_modules();
  wait_for_snapshots();
  return jobs;
}

MergeJob* save_run() {
  collect_last_records();
  MergeJob* jobs = save_process(LockedProcess());
  wait_for_snapshots();
  return jobs;
}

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

int start_session(std::span<const extrae_setting_t> given) {
  int id = 0;
  {
    const LockedProcess process;
    note_what_came_before(process);
    apply_session_settings(process, given);
    process->start();
    // Opened under this lock, so that a session on another thread joins rather than changes the settings.
    const Session* session = process->recording() != nullptr
                                 ? sessions.add(process->incarnation(), outputs_among(given))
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
  if (auto recorder = Recorder::if_bound()) recorder.ask_for_usage();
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
  wait_for_snapshots();
  return merge(jobs);
}

bool save_snapshot(const char* outputs, uint64_t last_ns) {
  if (!LockedProcess()->is_started()) return false;
  collect_late_records();
  ask_task_callbacks_if_new();
  MergeJob* job = nullptr;
  // A forked child has no files of its own until it needs them.
  if (const LockedProcess process; process->recording() != nullptr) {
    note_system_thread_name(process);
    job = process->prepare_outputs(outputs);
  }
  return run_snapshot(job, last_ns);
}

bool lacks_command() {
  const LockedProcess process;
  const config::Settings& settings = process->settings();
  const bool watches = !settings.text(config::Setting::kSnapshotOn).empty();
  expect_command(!watches);
  return (settings.merges_at_end() || sessions.has_outputs() || watches) && !has_command();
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
