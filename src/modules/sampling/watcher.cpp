#include "modules/sampling/watcher.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <new>

#include "modules/sampling/handler.h"
#include "modules/sampling/thread_timers.h"
#include "modules/support/runtime.h"
#include "platform/futex_lock.h"
#include "platform/host_guard.h"
#include "platform/pages.h"

namespace extrae::modules::sampling {
namespace {

// It guards what follows, and is taken with signals blocked.
constinit platform::FutexLock lock;
constinit Plan wanted;
constinit bool is_watching = false;

// The process that the above belong to. A bare clone runs no fork handler.
constinit std::atomic<pid_t> owner{0};
constinit std::atomic<void*> runtime_library{nullptr};

// Otherwise a thread's first use of it calls malloc, and a sample may have interrupted malloc.
// Only a thread that has not yet called the runtime can tell.
bool is_runtimes_storage_preallocated() {
  void* storage = nullptr;
  return runtime_library != nullptr &&
         dlinfo(runtime_library, RTLD_DI_TLS_DATA, static_cast<void*>(&storage)) == 0 && storage != nullptr;
}

// After pthread_exit in the main thread, the process lasts as long as any thread does.
bool is_last_thread() {
  char letter = 0;
  return count_threads() == 2 && readlink("/proc/self/exe", &letter, 1) < 0 && errno == ENOENT;
}

// Returns the plan in force. If that is empty, this thread is no longer the watcher.
Plan look_once(ThreadTimers& timers, const Plan& before) {
  const platform::Holding holding(lock);
  if (wanted != before) timers.clear();
  if (wanted.period_ns != 0 && !(wanted == before ? has_signal() : take_signal(wanted))) {
    runtime().warn("going on without sampling: the program handles SIGURG itself");
    wanted = {};
  }
  if (wanted.period_ns == 0 || is_last_thread()) {
    timers.clear();
    give_signal_back();
    is_watching = false;
    return {};
  }
  // Real time would go on interrupting blocked threads for nothing.
  if (wanted.clock == Clock::kReal && !(has_option(EXTRAE_SAMPLING_OPTION) && is_gate_open())) {
    timers.clear();
  } else {
    timers.update(wanted);
  }
  return wanted;
}

const char* find_obstacle() {
  if (!is_runtimes_storage_preallocated()) {
    return "going on without sampling: the loader had no room for the runtime's thread storage; use extrae "
           "run "
           "--with sampling";
  }
  return count_threads() == 0 ? "going on without sampling: it needs /proc" : nullptr;
}

void* watch(void* /*unused*/) {
  prctl(PR_SET_NAME, "extrae-sampling");
  const char* obstacle = find_obstacle();
  auto* timers = obstacle == nullptr ? platform::create_in_pages<ThreadTimers>() : nullptr;
  if (timers == nullptr) {
    runtime().warn(obstacle != nullptr ? obstacle : "going on without sampling: out of memory");
    const platform::Holding holding(lock);
    is_watching = false;
    return nullptr;
  }
  for (Plan plan = look_once(*timers, {}); plan.period_ns != 0; plan = look_once(*timers, plan)) {
    // A look costs a system call for each thread.
    usleep(static_cast<useconds_t>(10'000 + 100 * timers->size()));
  }
  platform::free_pages(timers, sizeof *timers);
  return nullptr;
}

// Returns whether the caller must start the watcher.
bool publish(const Plan& plan) {
  if (const pid_t before = owner.exchange(getpid()); before != 0 && before != getpid()) {
    new (&lock) platform::FutexLock;
    is_watching = false;
  }
  const platform::Holding holding(lock);
  wanted = plan;
  if (plan.period_ns == 0 || is_watching) return false;
  is_watching = true;
  return true;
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

void follow_plan(const Plan& plan) {
  if (plan.period_ns != 0 && runtime_library == nullptr) {
    Dl_info unused;
    void* library = nullptr;
    if (dladdr1(&runtime(), &unused, &library, RTLD_DL_LINKMAP) != 0) runtime_library = library;
  }
  const platform::HostGuard guard;
  if (publish(plan)) start_watcher();
}

void follow_plan_in_child() { follow_plan(Plan(wanted)); }

}  // namespace extrae::modules::sampling
