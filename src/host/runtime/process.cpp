#include "host/runtime/process.h"

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "host/runtime/categories.h"
#include "host/runtime/cpu_clock.h"
#include "host/runtime/fork_wipe.h"
#include "host/runtime/gate.h"
#include "host/runtime/java_flags.h"
#include "host/runtime/merge_job.h"
#include "host/runtime/region_filter.h"
#include "host/runtime/watcher.h"
#include "shared/format/payloads.h"
#include "shared/platform/environment.h"

namespace extrae::runtime {

constinit ForkWiped fork_wiped;

namespace {

constinit Process the_process;
// Too large for the stack of a signal handler or a small thread. The process lock guards them.
constinit format::FileHeader new_header{};
constinit platform::Path unexpanded_outputs;
constinit platform::Path expanded_outputs;

}  // namespace

LockedProcess::LockedProcess() {
  wipe_if_forked();
  fork_wiped.process_lock.lock();
  if (read_gate() != kUnsettled) return;
  if (the_process.pid_ == 0) {
    the_process.load();
  } else {
    the_process.adopt_after_fork();
  }
}

LockedProcess::~LockedProcess() {
  the_process.follow_blocks();  // any definition may have begun one
  fork_wiped.process_lock.unlock();
}

Process* LockedProcess::operator->() const { return &the_process; }

bool LockedProcess::is_available_at_exit() {
  const platform::HostGuard guard;
  wipe_if_forked();
  if (read_gate() == kUnsettled || the_process.pid_ != platform::this_process_id()) return false;
  if (!fork_wiped.process_lock.try_lock_until(platform::monotonic_ns() + kLockTimeoutNs)) return false;
  fork_wiped.process_lock.unlock();
  return true;
}

void Process::load() {
  pid_ = platform::this_process_id();
  first_thread_ = platform::this_thread_id();
  arrange_wipe_at_fork();
  // Holding the lock across a fork would deadlock other libraries' handlers that record events, so there is
  // no handler before it. This one frees the parent's files at once.
  pthread_atfork(nullptr, nullptr, [] {
    // In case the system took the advice to wipe and did not.
    if (the_process.pid_ != platform::this_process_id()) new (&fork_wiped) ForkWiped;
    const LockedProcess settled;
  });
  set_java_flags();
  settings_.read_environment();
  follow_settings();
}

void Process::adopt_after_fork() {
  pid_ = platform::this_process_id();
  ++incarnation_;
  first_thread_ = static_cast<uint32_t>(pid_);
  is_first_stream_taken_ = false;
  later_threads_ = 0;
  reuses_stream_ids_ = false;
  has_parent_task_ = has_task_;
  parent_task_ = task_;
  lineage_.after_fork();
  platform::corrected_counter.after_fork();
  if (recording_ != nullptr) recording_->abandon();
  recording_ = nullptr;
  claim_.forget();
  if (is_started_) note_start(clock_);
  is_planned_ = false;
  is_full_ = false;
  waited_until_ = 0;
  start_epoch();
  poll_control_file();
}

void Process::follow_settings() {
  if (settings_.starts_at_load() && !was_stopped_) {
    start();
  } else if (recording_ == nullptr) {
    if (is_started_) RunPlan::withdraw(settings_);
    is_started_ = false;
    publish_gate();
  }
}

void Process::start() {
  if (choose_categories(settings_.text(config::Setting::kCategories))) follow_categories();
  if (recording_ == nullptr) {
    // The choice may have been changed in code since the start at load.
    const TickClock clock = TickClock::chosen_by(settings_.clock());
    if (!is_started_ || clock.source() != clock_.source()) {
      note_start(clock);
      waited_until_ = 0;
    }
    clock_ = clock;
  }
  if (!is_started_) begin_run();
  if (recording_ == nullptr) {
    plan_run();
    plan_.announce(settings_);
    // The program may fail before its first record. But every command of a script inherits a preload.
    if (plan_.is_founder() && !was_stopped_ && platform::variable("LD_PRELOAD").empty())
      set_aside_earlier_run();
  } else if (settings_.origin(config::Setting::kOutput) == config::Origin::kProperty) {
    set_aside(settings_.text(config::Setting::kOutput));
  }
  watch();
  poll_control_file();
}

void Process::note_start(const TickClock& clock) {
  start_ = clock.anchor();
  cpu_ns_at_start_ = settings_.is_on(config::Setting::kCpuTime) ? thread_cpu_ns(first_thread_) : 0;
}

void Process::plan_run() {
  plan_.follow(settings_,
               {static_cast<uint32_t>(pid_), lineage_.own_key(), start_.wall_ns, incarnation_ > 0});
  is_planned_ = true;
}

void Process::begin_run() {
  plan_.note_working_directory();
  default_thread_name_ = platform::process_name();
  lineage_.discover();
  is_started_ = true;
  is_paused_ = false;
  is_waiting_ = false;
  is_full_ = false;
  start_epoch();
}

MergeJob* Process::stop() {
  MergeJob* job = prepare_run_outputs();
  Recording* recording = std::exchange(recording_, nullptr);
  const bool was_started = std::exchange(is_started_, false);
  was_stopped_ = was_stopped_ || was_started;
  publish_gate();
  if (recording != nullptr) recording->seal();
  // The process lives until its merge is done.
  if (job != nullptr) job->claim = std::exchange(claim_, {});
  claim_.release(plan_.lock_path());
  settings_.forget_session();
  forget_region_filter();
  if (was_started && !settings_.asks_for_tracing()) RunPlan::withdraw(settings_);
  return job;
}

MergeJob* Process::prepare_run_outputs() {
  if (recording_ != nullptr && settings_.is_under_run()) recording_->restore_if_removed();
  if (recording_ != nullptr) note_end_for_watcher(settings_, plan_, recording_);
  if (!is_started_ || !settings_.merges_at_end()) return nullptr;
  if (!is_planned_) plan_run();
  if (recording_ != nullptr) {
    // They may differ from the plan's, as when Java's properties came after the files were opened.
    settings_.name_outputs(program_invocation_short_name, unexpanded_outputs);
    return prepare_outputs(unexpanded_outputs);
  }
  // A parent that recorded nothing still merges for its children, which may have been killed.
  const bool has_traced_children = (plan_.is_founder() || platform::has_had_children()) &&
                                   (plan_.has_outputs_for_each_process()
                                        ? access(plan_.raw_directory().c_str(), F_OK) == 0
                                        : OutputClaim::was_active_since(plan_.lock_path(), start_.wall_ns));
  if (!has_traced_children) return nullptr;
  note_end_for_watcher(settings_, plan_, nullptr);
  return prepare_merge(settings_, plan_, "", plan_.outputs());
}

MergeJob* Process::prepare_outputs(std::string_view outputs) {
  if (recording_ == nullptr) return nullptr;
  recording_->restore_if_removed();
  // Or the time since the last anchor would be extrapolated.
  recording_->add_anchor_unless_busy();
  plan_.expand(outputs, expanded_outputs);
  return prepare_merge(settings_, plan_, recording_->data_path(), expanded_outputs);
}

void Process::set_aside_earlier_run() {
  if (!plan_.outputs().empty() && settings_.is_on(config::Setting::kOverwrite) &&
      !OutputClaim::would_join(plan_.lock_path(), birth_wall_ns())) {
    plan_.set_aside(plan_.outputs());
  }
}

void Process::set_aside(std::string_view outputs) {
  if (!settings_.is_on(config::Setting::kOverwrite)) return;
  plan_.expand(outputs, expanded_outputs);
  plan_.set_aside(expanded_outputs);
}

// A pipe's first program may end before the second has loaded the runtime. But a process that has had
// children was a shell before, and one that had a session or an earlier run has not named this output all its
// life.
uint64_t Process::birth_wall_ns() const {
  const bool is_from_birth = recording_number_ == 0 && !platform::has_had_children() &&
                             settings_.origin(config::Setting::kOutput) != config::Origin::kSession;
  return std::min(start_.wall_ns, is_from_birth ? platform::birth_wall_ns() : UINT64_MAX);
}

void Process::start_epoch() {
  ++epochs_;
  publish_gate();
}

Recording* Process::recording() {
  if (recording_ != nullptr || !is_started_) return recording_;
  plan_run();
  plan_.make_raw_directory();  // a failure is reported when the files cannot be made
  new_header = {};
  lineage_.describe(new_header);
  plan_.describe(settings_, new_header);
  if (!plan_.outputs().empty()) {
    set_aside_earlier_run();
    new_header.overlap_id = claim_.take(plan_.lock_path(), birth_wall_ns());
  }
  new_header.start = start_;
  new_header.status.task = claimed_task();
  new_header.status.task_count = task_count_;
  recording_ = Recording::open(settings_, plan_, clock_, new_header);
  if (recording_ == nullptr) {
    discard(stop());
    return nullptr;
  }
  ++recording_number_;
  // Not when they are read, or every shell that has the library preloaded would say it too.
  settings_.report_ignored();
  recording_->define_node_properties(start_.ticks);
  if (cpu_ns_at_start_ != 0 && recording_->reads_cpu_time()) {
    recording_->define(
        start_.ticks, format::Tag::kThreadCpuClock, 0,
        format::bytes_of(format::ThreadCpuClock{cpu_ns_at_start_, format::kFirstThreadStream}));
  }
  record_pause_so_far();
  write_definitions_so_far();
  watch();
  return recording_;
}

void Process::watch() {
  if (recording_ != nullptr) start_watching(settings_, plan_, *recording_);
}

uint32_t Process::new_stream_id() {
  if (is_first_stream_taken_ || first_thread_ != platform::this_thread_id()) {
    // A long run may outlast the numbers. It then reuses their upper half, since the threads that live
    // longest are mostly the first.
    do {
      if (format::kFirstThreadStream + ++later_threads_ == format::kExpiringDefinitionStream) {
        later_threads_ /= 2;
        reuses_stream_ids_ = true;
      }
    } while (reuses_stream_ids_ && recording_->has_stream(format::kFirstThreadStream + later_threads_));
    return format::kFirstThreadStream + later_threads_;
  }
  is_first_stream_taken_ = true;
  return format::kFirstThreadStream;
}

// A forked child is a task of its own, though it inherits whatever gave its parent's id.
uint32_t Process::claimed_task() const {
  const bool is_parents = has_parent_task_ && task_ == parent_task_;
  return has_task_ && !is_parents ? task_ : format::kNoTask;
}

void Process::claim_task(uint32_t task) {
  has_task_ = true;
  task_ = task;
  if (recording_ != nullptr) recording_->set_task(claimed_task(), task_count_);
}

void Process::declare_task_count(uint32_t count) {
  task_count_ = count;
  if (recording_ != nullptr) recording_->set_task(claimed_task(), task_count_);
}

}  // namespace extrae::runtime
