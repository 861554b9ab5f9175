// Keeps the host from noticing our system calls, and from interrupting us while we hold a lock.
#pragma once

#include <csignal>

#include "shared/platform/race_detector.h"

namespace extrae::platform {

// Restores errno, defers thread cancellation, and tells modules and sanitizers that calls to the C library
// are ours.
class QuietSection {
 public:
  QuietSection();
  ~QuietSection();
  QuietSection(const QuietSection&) = delete;
  QuietSection& operator=(const QuietSection&) = delete;

 private:
  int saved_errno_;
  int saved_cancel_state_ = 0;
  bool was_quiet_;
  UnwatchedSection unwatched_;
};

bool is_in_quiet_section();

class DeferredSignals {
 public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

 private:
  sigset_t saved_mask_{};
};

// A quiet section that also defers signals, so a handler that records an event never finds a lock held by its
// own thread. Every lock is taken, and every file written, inside one of these.
class HostGuard {
 private:
  // First, because a handler runs as soon as the deferral ends, and may leave by longjmp.
  DeferredSignals signals_;
  QuietSection quiet_;
};

// A write that fails with EFBIG or EPIPE also raises a signal that would kill the host. This withdraws it
// while a HostGuard still holds it back.
void withdraw_signal_for(int write_error);

}  // namespace extrae::platform
