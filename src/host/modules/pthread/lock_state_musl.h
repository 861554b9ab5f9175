// musl's locks, for lock_state.h. lock_state_glibc.h says what the functions mean.
#pragma once

#include <pthread.h>

namespace extrae::modules::pthread {

class MutexState {
 public:
  explicit MutexState(const pthread_mutex_t* mutex) : mutex_(mutex), kind_(read(kKindField)) {}

  bool is_shared() const { return (kind_ & kShared) != 0; }

  bool is_simple() const {
    return (kind_ & (kRobust | kInherits)) == 0 && (kind_ & kTypeBits) != PTHREAD_MUTEX_ERRORCHECK;
  }

  bool wakes_on_unlock() const {
    return (read(kWaitersField) > 0 || read(kLockField) < 0) && read(kRecursionField) <= 0;
  }

  // A plain mutex does not note it.
  pid_t holder() const {
    return (kind_ & (kTypeBits | kRobust | kInherits)) != 0 ? read(kLockField) & kHolderBits : 0;
  }

 private:
  static constexpr int kKindField = 0;
  static constexpr int kLockField = 1;
  static constexpr int kWaitersField = 2;
  static constexpr int kRecursionField = 5;

  static constexpr int kTypeBits = 3;
  static constexpr int kRobust = 4;
  static constexpr int kInherits = 8;
  static constexpr int kShared = 128;
  static constexpr int kHolderBits = (1 << 30) - 1;

  int read(int field) const {
    return __atomic_load_n(reinterpret_cast<const int*>(mutex_) + field, __ATOMIC_RELAXED);
  }

  const pthread_mutex_t* mutex_;
  int kind_;
};

// musl does not note it.
inline pid_t writer_of(const pthread_rwlock_t* /*lock*/) { return 0; }

}  // namespace extrae::modules::pthread
