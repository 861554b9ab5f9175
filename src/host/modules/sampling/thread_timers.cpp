// It calls the kernel directly: a handler knows a timer only by the kernel's number, and other modules may be
// tracing the C library's calls.
#include "host/modules/sampling/thread_timers.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>

#include "host/modules/sampling/handler.h"
#include "host/modules/sampling/thread_list.h"
#include "host/modules/support/runtime.h"
#include "shared/platform/other_threads.h"
#include "shared/platform/process_facts.h"

namespace extrae::modules::sampling {
namespace {

// The kernel's encoding. pthread_getcpuclockid gives the same, but needs a pthread_t.
clockid_t clock_of(pid_t thread, Clock clock) {
  constexpr unsigned kOfThread = 4;
  constexpr unsigned kUserTime = 1;
  constexpr unsigned kRunTime = 2;
  if (clock == Clock::kReal) return CLOCK_MONOTONIC;
  return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | kOfThread |
                                (clock == Clock::kUserCpu ? kUserTime : kRunTime));
}

// The kernel's sigevent for SIGEV_THREAD_ID. The C libraries have no common name for its last field.
struct ThreadEvent {
  sigval value;
  int signal;
  int notification = SIGEV_THREAD_ID;
  pid_t thread;
  std::array<int, 11> unused{};
};
static_assert(sizeof(ThreadEvent) == sizeof(sigevent));

int start_timer(pid_t thread, const Plan& plan) {
  const ThreadEvent event{.value = {.sival_int = kTimerMark}, .signal = kSignal, .thread = thread};
  int timer = -1;
  if (syscall(SYS_timer_create, clock_of(thread, plan.clock), &event, &timer) != 0) {
    const bool has_ended = errno == EINVAL;
    if (!has_ended) runtime().warn("some threads are not sampled: the system gives no timer (see ulimit -i)");
    return -1;
  }
  const itimerspec expiries = first_expiries(plan);
  syscall(SYS_timer_settime, timer, 0, &expiries, nullptr);
  return timer;
}

void delete_timer(int timer) {
  if (timer >= 0) syscall(SYS_timer_delete, timer);
}

}  // namespace

void ThreadTimers::drop_ended() {
  const pid_t process = platform::this_process_id();
  size_t kept = 0;
  for (const Entry entry : std::span(entries_).first(size_)) {
    if (syscall(SYS_tgkill, process, entry.thread, 0) == 0) {
      entries_[kept++] = entry;
    } else {
      delete_timer(entry.timer);
    }
  }
  size_ = last_alive_ = kept;
}

void ThreadTimers::add_new(pid_t thread, const Plan& plan) {
  // Timers count towards the user's limit of pending signals, so they must not pile up between two looks.
  if (size_ > 2 * last_alive_ + 32) drop_ended();
  add(thread, plan);
}

void ThreadTimers::update(const Plan& plan) {
  drop_ended();
  add(platform::this_process_id(), plan);
  // Only when needed: a program with one thread may count on getting the lowest free descriptor.
  if (platform::count_threads() == size_ + 1) return;
  auto add_found = [&](pid_t thread, bool has_room) { add(thread, plan, has_room); };
  visit_other_threads([](pid_t thread, bool has_room,
                         void* own) { (*static_cast<decltype(add_found)*>(own))(thread, has_room); },
                      &add_found);
}

void ThreadTimers::clear() {
  for (const Entry& entry : std::span(entries_).first(size_)) delete_timer(entry.timer);
  size_ = 0;
}

void ThreadTimers::add(pid_t thread, const Plan& plan, bool has_room) {
  Entry* const end = entries_.data() + size_;
  Entry* const place = std::ranges::lower_bound(entries_.data(), end, thread, {}, &Entry::thread);
  if (place != end && place->thread == thread) return;
  if (size_ == entries_.size()) {
    runtime().warn("only 32768 threads are sampled at a time");
    return;
  }
  std::copy_backward(place, end, end + 1);
  *place = {thread, has_room ? start_timer(thread, plan) : -1};
  ++size_;
}

}  // namespace extrae::modules::sampling
