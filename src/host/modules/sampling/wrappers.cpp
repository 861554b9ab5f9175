// The calls of the program that sampling must make way for. They come here only if the module is preloaded.
#include <csignal>

#include "host/modules/sampling/handler.h"
#include "host/modules/sampling/watcher.h"
#include "host/modules/support/interposer.h"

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

}  // namespace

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
