#include "shared/platform/futex_lock.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "shared/platform/clock.h"

namespace extrae::platform {

bool FutexLock::try_lock_until(uint64_t monotonic_deadline_ns) {
  if (try_lock()) return true;
  const timespec timeout{.tv_sec = 1, .tv_nsec = 0};
  while (state_.exchange(kAwaited, std::memory_order_acquire) != kFree) {
    if (monotonic_ns() >= monotonic_deadline_ns) return false;
    syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, kAwaited, &timeout, nullptr, kSignature);
  }
  return true;
}

void FutexLock::unlock() {
  if (state_.exchange(kFree, std::memory_order_release) == kAwaited) {
    syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, kSignature);
  }
}

}  // namespace extrae::platform
