#include "shared/platform/host_guard.h"

#include <pthread.h>

#include <cerrno>
#include <ctime>
#include <initializer_list>
#include <utility>

namespace extrae::platform {
namespace {

constinit thread_local bool is_quiet = false;

}  // namespace

bool is_in_quiet_section() { return is_quiet; }

QuietSection::QuietSection() : saved_errno_(errno), was_quiet_(std::exchange(is_quiet, true)) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_cancel_state_);
}

QuietSection::~QuietSection() {
  is_quiet = was_quiet_;
  pthread_setcancelstate(saved_cancel_state_, nullptr);
  errno = saved_errno_;
}

DeferredSignals::DeferredSignals() {
  sigset_t deferred;
  sigfillset(&deferred);
  // A blocked fault kills the process instead of reaching its handler.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&deferred, fault);
  pthread_sigmask(SIG_BLOCK, &deferred, &saved_mask_);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &saved_mask_, nullptr); }

void withdraw_signal_for(int write_error) {
  if (write_error != EFBIG && write_error != EPIPE) return;
  sigset_t raised;
  sigemptyset(&raised);
  sigaddset(&raised, write_error == EFBIG ? SIGXFSZ : SIGPIPE);
  const timespec no_wait{};
  sigtimedwait(&raised, nullptr, &no_wait);
}

}  // namespace extrae::platform
