#include "runtime/process.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "format/totals.h"
#include "platform/diagnostics.h"
#include "runtime/gate.h"
#include "runtime/merge_job.h"
#include "runtime/region_filter.h"
#include "runtime/surroundings.h"

namespace extrae::runtime {

constinit ForkWiped fork_wiped;

namespace {

constinit Process the_process;
// Too large for the stack of a signal handler or a small thread. The process lock guards them.
constinit format::FileHeader new_header{};
constinit std::array<char, 4096> current_directory{};

// How long the end of a run waits for other threads' writes.
constexpr uint64_t kPatienceNs = 10'000'000'000;

}  // namespace

LockedProcess::LockedProcess() {
  fork_wiped.process_lock.lock();
  if (read_gate() != kUnsettled) return;
  if (the_process.pid_ == 0) {
    the_process.load();
  } else {
    the_process.adopt_after_fork();
  }
}

LockedProcess::~LockedProcess() { fork_wiped.process_lock.unlock(); }

Process* LockedProcess::operator->() const { return &the_process; }

bool LockedProcess::is_available_at_exit() {
  const platform::HostGuard guard;
  if (read_gate() == kUnsettled || the_process.pid_ != getpid()) return false;
  if (!fork_wiped.process_lock.try_lock_until(platform::monotonic_ns() + kPatienceNs)) return false;
  fork_wiped.process_lock.unlock();
  return true;
}

void Process::load() {
  pid_ = getpid();
  first_thread_ = platform::this_thread_id();
  madvise(&fork_wiped, sizeof fork_wiped, MADV_WIPEONFORK);
  // Holding the lock across a fork would deadlock other libraries' handlers that record events, so there is
  // no handler before it. This one frees the parent's files at once, and wipes where the kernel cannot.
  pthread_atfork(nullptr, nullptr, [] {
    if (the_process.pid_ != getpid()) new (&fork_wiped) ForkWiped;
    const LockedProcess settled;
  });
  settings_.read_environment();
  follow_settings();
}

void Process::adopt_after_fork() {
  pid_ = getpid();
  ++incarnation_;
  first_thread_ = static_cast<uint32_t>(pid_);
  later_threads_ = 0;
  has_parent_task_ = has_task_;
  parent_task_ = task_;
  lineage_.after_fork();
  platform::corrected_counter.after_fork();
  if (recording_ != nullptr) recording_->abandon();
  recording_ = nullptr;
  if (is_started_) start_ = clock_.anchor();
  is_full_ = false;
  waited_until_ = 0;
  start_epoch();
  poll_control_file();
}

void Process::follow_settings() {
  if (settings_.starts_at_load() && !was_stopped_) {
    start();
  } else if (recording_ == nullptr) {
    is_started_ = false;
    publish_gate();
  }
}

void Process::start() {
  if (recording_ == nullptr) {
    // The choice may have been changed in code since the start at load.
    const TickClock clock = TickClock::chosen_by(settings_.clock());
    if (!is_started_ || clock.source() != clock_.source()) {
      start_ = clock.anchor();
      waited_until_ = 0;
    }
    clock_ = clock;
  }
  if (!is_started_) begin_run();
  poll_control_file();
}

void Process::begin_run() {
  const bool has_directory = getcwd(current_directory.data(), current_directory.size()) != nullptr;
  working_directory_.assign({has_directory ? current_directory.data() : "."});
  default_thread_name_ = platform::process_name();
  lineage_.discover();
  is_started_ = true;
  is_paused_ = false;
  is_waiting_ = false;
  is_full_ = false;
  start_epoch();
}

MergeJob* Process::stop() {
  Recording* recording = recording_;
  was_stopped_ = was_stopped_ || is_started_;
  is_started_ = false;
  recording_ = nullptr;
  publish_gate();
  MergeJob* job = nullptr;
  if (recording != nullptr) {
    job = prepare_merge(settings_, *recording, working_directory_);
    recording->seal(platform::monotonic_ns() + kPatienceNs);
  }
  settings_.forget_session();
  forget_region_filter();
  return job;
}

MergeJob* Process::prepare_outputs(std::string_view outputs) {
  if (recording_ == nullptr) return nullptr;
  // Or the time since the last anchor would be extrapolated.
  recording_->add_anchor_unless_busy();
  return prepare_merge(settings_, *recording_, working_directory_, outputs);
}

void Process::start_epoch() {
  ++epochs_;
  publish_gate();
}

Recording* Process::recording() {
  if (recording_ != nullptr || !is_started_) return recording_;
  new_header = {};
  lineage_.describe(new_header);
  new_header.start = start_;
  new_header.status.task = claimed_task();
  new_header.status.task_count = task_count_;
  recording_ = Recording::open(settings_, working_directory_, clock_, new_header);
  if (recording_ == nullptr) {
    stop();
    return nullptr;
  }
  ++recording_number_;
  // Not when they are read, or every shell that has the library preloaded would say it too.
  settings_.report_ignored();
  record_surroundings(*recording_, start_.ticks);
  record_pause_so_far();
  write_definitions_so_far();
  return recording_;
}

uint32_t Process::new_stream_id() {
  if (first_thread_ != platform::this_thread_id()) {
    // A profile may outlast the numbers, whose upper half is for its totals.
    later_threads_ = later_threads_ % (format::kTotalsBit - 1 - format::kFirstThreadStream) + 1;
    return format::kFirstThreadStream + later_threads_;
  }
  first_thread_ = 0;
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
