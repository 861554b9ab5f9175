#include "host/modules/sampling/watcher.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <new>
#include <utility>

#include "host/modules/sampling/handler.h"
#include "host/modules/sampling/thread_timers.h"
#include "host/modules/support/c_library.h"
#include "host/modules/support/runtime.h"
#include "shared/platform/futex_lock.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/other_threads.h"
#include "shared/platform/pages.h"
#include "shared/platform/process_facts.h"

namespace extrae::modules::sampling {
namespace {

// It guards what follows, and is taken with signals blocked.
constinit platform::FutexLock lock;
constinit Plan wanted;
constinit bool is_watching = false;
constinit unsigned suspensions = 0;
constinit ThreadTimers* running_timers = nullptr;
constinit Plan running_plan;  // of those timers; empty while there are to be none

// The process that the above belong to. A bare clone runs no fork handler.
constinit std::atomic<pid_t> owner{0};
// That of the latest, which may have ended. It is stored before that thread first takes the lock.
constinit std::atomic<pid_t> watcher_id{0};

using platform::this_process_id;

pid_t this_thread_id() { return static_cast<pid_t>(platform::this_thread_id()); }

// After pthread_exit in the main thread, the process lasts as long as any thread does.
bool is_last_thread() {
  char letter = 0;
  return platform::count_threads() == 2 && readlink("/proc/self/exe", &letter, 1) < 0 && errno == ENOENT;
}

void give_up_sampling() {
  runtime().warn("going on without sampling: the program handles SIGURG itself");
  wanted = {};
}

struct Look {
  Plan plan;  // in force. If it is empty, this thread is no longer the watcher.
  size_t threads = 0;
};

Look look_once(ThreadTimers& timers, const Plan& before) {
  const platform::Holding holding(lock);
  running_timers = &timers;
  running_plan = {};
  if (wanted != before) timers.clear();
  if (wanted.period_ns != 0 && !(wanted == before ? has_signal() : take_signal(wanted))) give_up_sampling();
  if (wanted.period_ns == 0 || suspensions > 0 || is_last_thread()) {
    timers.clear();
    running_timers = nullptr;
    give_signal_back();
    is_watching = false;
    return {};
  }
  // Real time would go on interrupting blocked threads for nothing.
  if (wanted.clock == Clock::kReal && !(has_option(EXTRAE_SAMPLING_OPTION) && is_gate_open())) {
    timers.clear();
  } else {
    timers.update(wanted);
    running_plan = wanted;
  }
  return {wanted, timers.size()};
}

const char* find_obstacle() {
  // A sample may have interrupted malloc.
  if (!is_runtimes_storage_preallocated()) {
    return "going on without sampling: the loader had no room for the runtime's thread storage; "
           "use extrae run --with sampling";
  }
  return platform::count_threads() == 0 ? "going on without sampling: it needs /proc" : nullptr;
}

void* watch(void* /*unused*/) {
  prctl(PR_SET_NAME, "extrae-sampling");
  watcher_id = this_thread_id();
  const char* obstacle = find_obstacle();
  auto* timers = obstacle == nullptr ? platform::create_in_pages<ThreadTimers>() : nullptr;
  if (timers == nullptr) {
    runtime().warn(obstacle != nullptr ? obstacle : "going on without sampling: out of memory");
    const platform::Holding holding(lock);
    is_watching = false;
    return nullptr;
  }
  for (Look look = look_once(*timers, {}); look.plan.period_ns != 0; look = look_once(*timers, look.plan)) {
    // A look costs a system call for each thread.
    usleep(static_cast<useconds_t>(10'000 + 100 * look.threads));
  }
  platform::free_pages(timers, sizeof *timers);
  return nullptr;
}

// Under the lock. Returns whether the caller must start the watcher, as the next function does.
bool claim_watching() {
  return wanted.period_ns != 0 && suspensions == 0 && !std::exchange(is_watching, true);
}

bool has_watcher() {
  const platform::Holding holding(lock);
  return is_watching;
}

bool publish(const Plan& plan) {
  if (const pid_t before = owner.exchange(this_process_id()); before != 0 && before != this_process_id()) {
    new (&lock) platform::FutexLock;
    is_watching = false;
    suspensions = 0;
    running_timers = nullptr;
  }
  const platform::Holding holding(lock);
  wanted = plan;
  return claim_watching();
}

void start_watcher() {
  // It inherits the blocked signals, and so never takes one of the program's.
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, watch, nullptr) == 0) {
    pthread_detach(thread);
    return;
  }
  runtime().warn("going on without sampling: cannot start a thread");
  const platform::Holding holding(lock);
  is_watching = false;
}

}  // namespace

unsigned count_watchers() {
  if (owner != this_process_id()) return 0;
  const platform::HostGuard guard;
  const platform::Holding holding(lock);
  return is_watching ? 1 : 0;
}

void follow_plan(const Plan& plan) {
  if (plan.period_ns != 0) find_runtimes_storage();
  const platform::HostGuard guard;
  if (publish(plan)) start_watcher();
}

void follow_plan_in_child() { follow_plan(Plan(wanted)); }

bool is_sampling() { return owner == this_process_id() && watcher_id != 0 && is_gate_open(); }

void sample_this_thread() {
  if (!is_sampling()) return;
  const platform::HostGuard guard;
  const platform::Holding holding(lock);
  if (running_timers != nullptr && wanted.period_ns != 0 && wanted == running_plan)
    running_timers->add_new(this_thread_id(), wanted);
}

void suspend_watcher() {
  if (owner != this_process_id()) return;
  const platform::HostGuard guard;
  {
    const platform::Holding holding(lock);
    ++suspensions;
  }
  while (has_watcher()) usleep(500);
  // It is bounded, since the id of a watcher that ended long ago may be another thread's by now.
  for (int look = 0; look < 4000 && syscall(SYS_tgkill, this_process_id(), watcher_id.load(), 0) == 0; ++look)
    usleep(500);
  // The kernel takes a thread's id away under a lock that this call needs, and stops counting it under the
  // same.
  getpriority(PRIO_PGRP, 0);
  watcher_id = 0;
}

void resume_watcher() {
  if (owner != this_process_id()) return;
  const platform::HostGuard guard;
  bool must_start = false;
  {
    const platform::Holding holding(lock);
    --suspensions;
    must_start = claim_watching();
  }
  if (must_start) start_watcher();
}

void leave_signal_to_program() {
  if (owner != this_process_id()) return;
  const platform::HostGuard guard;
  const platform::Holding holding(lock);
  if (wanted.period_ns == 0) return;
  give_up_sampling();
  if (running_timers != nullptr) running_timers->clear();
  give_signal_back();
}

}  // namespace extrae::modules::sampling
