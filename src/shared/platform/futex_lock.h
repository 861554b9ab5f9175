// A mutex that tools which wrap pthread calls cannot see. All zeros is the unlocked state.
#pragma once

#include <atomic>
#include <cstdint>

namespace extrae::platform {

class FutexLock {
 public:
  // The last argument of its system calls, which the kernel ignores. By it the pthread module knows them for
  // ours.
  static constexpr long kSignature = 0x455854524145;

  // Acquires pair with the release in unlock().
  bool try_lock() {
    uint32_t expected = kFree;
    return state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire);
  }
  void lock() { try_lock_until(UINT64_MAX); }
  bool try_lock_until(uint64_t monotonic_deadline_ns);
  void unlock();

 private:
  enum : uint8_t { kFree, kHeld, kAwaited };
  std::atomic<uint32_t> state_{kFree};
};

// std::lock_guard's job, without the header that would bring in the C++ library's mutexes.
class Holding {
 public:
  explicit Holding(FutexLock& lock) : lock_(lock) { lock_.lock(); }
  ~Holding() { lock_.unlock(); }
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;

 private:
  FutexLock& lock_;
};

}  // namespace extrae::platform
