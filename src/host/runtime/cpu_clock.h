// The CPU clocks of this process's threads.
#pragma once

#include <cerrno>
#include <cstdint>
#include <ctime>

namespace extrae::runtime {

// `thread` is the kernel's id, or 0 for the calling thread. The result is 0 if that thread has ended or the
// system refuses. It keeps errno, and is signal-safe.
inline uint64_t thread_cpu_ns(uint32_t thread = 0) {
  // The kernel's own encoding. pthread_getcpuclockid would need a handle, which dangles once its thread ends.
  const auto clock = thread == 0 ? CLOCK_THREAD_CPUTIME_ID : static_cast<clockid_t>(~thread << 3 | 6);
  const int saved_errno = errno;
  timespec time{};
  clock_gettime(clock, &time);
  errno = saved_errno;
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(time.tv_nsec);
}

}  // namespace extrae::runtime
