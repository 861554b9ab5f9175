// The calls of the program that sampling must know of. They come here only if the module is preloaded.
#include <csignal>

#include "host/modules/sampling/handler.h"
#include "host/modules/sampling/watcher.h"
#include "host/modules/support/interposer.h"
#include "host/modules/support/module_hooks.h"
#include "shared/platform/pages.h"

namespace extrae::modules::sampling {
namespace {

void make_way_for(int signal, sighandler_t handler) {
  if (signal == kSignal && handler != SIG_DFL && handler != SIG_IGN && !is_our_handler(handler))
    runtime().call_untraced(leave_signal_to_program);
}

// The kernel refuses several kinds of namespace to a process with more than one thread.
template <typename Call>
int call_without_watcher(Call call) {
  runtime().call_untraced(suspend_watcher);
  const int result = call();
  runtime().call_untraced(resume_watcher);
  return result;
}

struct Launch {
  void* (*routine)(void*);
  void* argument;
};

void* run_thread(void* page) {
  const Launch launch = *static_cast<Launch*>(page);
  platform::free_pages(page, sizeof launch);
  if (has_stack_to_record()) extrae_sample_new_thread();
  return launch.routine(launch.argument);
}

// Null if the thread is to start as the program asked.
Launch* new_launch() {
  if (&extrae_announces_threads != nullptr || !is_sampling()) return nullptr;
  const OwnWork own;
  return own.is_programs_call() ? platform::create_in_pages<Launch>() : nullptr;
}

}  // namespace

EXTRAE_INTERPOSE(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes,
                 void* (*routine)(void*), void* argument) {
  auto* const create = EXTRAE_NEXT(pthread_create);
  Launch* launch = new_launch();
  if (launch == nullptr) return create_thread(create, thread, attributes, routine, argument);
  *launch = {routine, argument};
  const int error = create_thread(create, thread, attributes, run_thread, launch);
  if (error != 0) platform::free_pages(launch, sizeof *launch);
  return error;
}

EXTRAE_INTERPOSE(int, sigaction, int signal, const struct sigaction* action, struct sigaction* before) {
  if (signal == kSignal && action != nullptr) make_way_for(signal, action->sa_handler);
  return EXTRAE_NEXT(sigaction)(signal, action, before);
}

EXTRAE_INTERPOSE(sighandler_t, signal, int number, sighandler_t handler) {
  make_way_for(number, handler);
  return EXTRAE_NEXT(signal)(number, handler);
}

// Strict C has this one for `signal`.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is glibc's
EXTRAE_INTERPOSE(sighandler_t, __sysv_signal, int number, sighandler_t handler) {
  make_way_for(number, handler);
  return EXTRAE_NEXT(__sysv_signal)(number, handler);
}

EXTRAE_INTERPOSE(int, unshare, int flags) {
  return call_without_watcher([=] { return EXTRAE_NEXT(unshare)(flags); });
}

EXTRAE_INTERPOSE(int, setns, int descriptor, int kind) {
  return call_without_watcher([=] { return EXTRAE_NEXT(setns)(descriptor, kind); });
}

}  // namespace extrae::modules::sampling

void extrae_sample_new_thread() {
  extrae::modules::runtime().call_untraced(extrae::modules::sampling::sample_this_thread);
}
