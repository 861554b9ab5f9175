// The one word that every event reads first.
#pragma once

#include <array>
#include <cstdint>

#include "shared/platform/futex_lock.h"

namespace extrae::runtime {

// Before the library's constructor has run, and in the child of a fork until it has looked around.
inline constexpr uint32_t kUnsettled = 0;
// Off, paused or at the size limit.
inline constexpr uint32_t kClosed = 1;
// While the control file is absent. It looks open, so that calls reach the slow path: that drops them, and
// watches for the file, which would otherwise take a thread.
inline constexpr uint32_t kWaiting = UINT32_MAX - 2;
// Anything else is an epoch. A thread that last checked its stream in this epoch can just record.
inline constexpr uint32_t kFirstEpoch = 2;

inline constexpr uint32_t kMostCategories = 1000;

// These pages are zeroed in a child, even one made by a bare clone that runs no fork handlers; fork_wipe.h
// says how. The child thus never writes to its parent's buffers, and finds the lock free.
struct alignas(65536) ForkWiped {
  uint32_t gate = kUnsettled;
  uint32_t epoch = kUnsettled;  // the gate as it would be without a pause
  bool is_started = false;
  uint64_t next_poll_ns = 0;  // when to look for the control file; 0 without one
  platform::FutexLock process_lock;
  std::array<uint32_t, kMostCategories + 1> category_gates{};  // the gate, or kClosed for one that is off
};

[[gnu::visibility("hidden")]] extern constinit ForkWiped fork_wiped;

// Relaxed, as are the stores: a thread that sees a new epoch takes the process lock before acting on it.
inline uint32_t read_gate() { return __atomic_load_n(&fork_wiped.gate, __ATOMIC_RELAXED); }
inline bool is_closed() { return read_gate() == kClosed; }
inline uint32_t read_epoch() { return __atomic_load_n(&fork_wiped.epoch, __ATOMIC_RELAXED); }

}  // namespace extrae::runtime
