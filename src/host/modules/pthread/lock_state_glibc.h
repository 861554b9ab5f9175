// glibc's locks, for lock_state.h.
#pragma once

#include <pthread.h>

namespace extrae::modules::pthread {

class MutexState {
 public:
  explicit MutexState(const pthread_mutex_t* mutex) : mutex_(mutex), kind_(read(mutex->__data.__kind)) {}

  bool is_shared() const { return (kind_ & kShared) != 0; }

  // Whether pthread_mutex_trylock does all that pthread_mutex_lock would, short of waiting. With the other
  // kinds it hides a deadlock, or keeps a robust mutex that it reports as beyond recovery.
  bool is_simple() const {
    return (kind_ & (kRobust | kInherits | kProtects)) == 0 &&
           (kind_ & kTypeBits) != PTHREAD_MUTEX_ERRORCHECK;
  }

  // Whether its next unlock asks the kernel to wake a thread.
  bool wakes_on_unlock() const {
    const int word = read(mutex_->__data.__lock);
    const bool has_sleepers =
        (kind_ & (kRobust | kInherits)) != 0 ? word < 0 : (word & kBitsBelowCeiling) > 1;
    return has_sleepers && read(mutex_->__data.__count) <= 1;
  }

  pid_t holder() const { return read(mutex_->__data.__owner); }

 private:
  static constexpr int kTypeBits = 3;
  static constexpr int kRobust = 16;
  static constexpr int kInherits = 32;
  static constexpr int kProtects = 64;
  static constexpr int kShared = 128;
  static constexpr int kBitsBelowCeiling = (1 << 19) - 1;

  template <typename Field>
  static Field read(const Field& field) {
    return __atomic_load_n(&field, __ATOMIC_RELAXED);
  }

  const pthread_mutex_t* mutex_;
  int kind_;
};

// The field has had two names, and always this place. 0 if the lock has readers.
inline pid_t writer_of(const pthread_rwlock_t* lock) {
  return __atomic_load_n(reinterpret_cast<const pid_t*>(lock) + 6, __ATOMIC_RELAXED);
}

}  // namespace extrae::modules::pthread
