// Locks, conditions and barriers. The try and timed forms have the value of the plain one.
#include "host/modules/pthread/calls.h"

namespace extrae::modules::pthread {

EXTRAE_INTERPOSE(int, pthread_mutex_lock, pthread_mutex_t* mutex) {
  return trace(Call::kMutexLock, [=] { return EXTRAE_NEXT(pthread_mutex_lock)(mutex); });
}

EXTRAE_INTERPOSE(int, pthread_mutex_trylock, pthread_mutex_t* mutex) {
  return trace(Call::kMutexLock, [=] { return EXTRAE_NEXT(pthread_mutex_trylock)(mutex); });
}

EXTRAE_INTERPOSE(int, pthread_mutex_timedlock, pthread_mutex_t* mutex, const timespec* limit) {
  return trace(Call::kMutexLock, [=] { return EXTRAE_NEXT(pthread_mutex_timedlock)(mutex, limit); });
}

EXTRAE_INTERPOSE(int, pthread_mutex_clocklock, pthread_mutex_t* mutex, clockid_t clock,
                 const timespec* limit) {
  return trace(Call::kMutexLock, [=] { return EXTRAE_NEXT(pthread_mutex_clocklock)(mutex, clock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_rdlock, pthread_rwlock_t* lock) {
  return trace(Call::kReadLock, [=] { return EXTRAE_NEXT(pthread_rwlock_rdlock)(lock); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_tryrdlock, pthread_rwlock_t* lock) {
  return trace(Call::kReadLock, [=] { return EXTRAE_NEXT(pthread_rwlock_tryrdlock)(lock); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_timedrdlock, pthread_rwlock_t* lock, const timespec* limit) {
  return trace(Call::kReadLock, [=] { return EXTRAE_NEXT(pthread_rwlock_timedrdlock)(lock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_clockrdlock, pthread_rwlock_t* lock, clockid_t clock,
                 const timespec* limit) {
  return trace(Call::kReadLock, [=] { return EXTRAE_NEXT(pthread_rwlock_clockrdlock)(lock, clock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_wrlock, pthread_rwlock_t* lock) {
  return trace(Call::kWriteLock, [=] { return EXTRAE_NEXT(pthread_rwlock_wrlock)(lock); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_trywrlock, pthread_rwlock_t* lock) {
  return trace(Call::kWriteLock, [=] { return EXTRAE_NEXT(pthread_rwlock_trywrlock)(lock); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_timedwrlock, pthread_rwlock_t* lock, const timespec* limit) {
  return trace(Call::kWriteLock, [=] { return EXTRAE_NEXT(pthread_rwlock_timedwrlock)(lock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_clockwrlock, pthread_rwlock_t* lock, clockid_t clock,
                 const timespec* limit) {
  return trace(Call::kWriteLock, [=] { return EXTRAE_NEXT(pthread_rwlock_clockwrlock)(lock, clock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_mutex_unlock, pthread_mutex_t* mutex) {
  return trace(Call::kMutexUnlock, [=] { return EXTRAE_NEXT(pthread_mutex_unlock)(mutex); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_unlock, pthread_rwlock_t* lock) {
  return trace(Call::kReadWriteUnlock, [=] { return EXTRAE_NEXT(pthread_rwlock_unlock)(lock); });
}

EXTRAE_INTERPOSE(int, pthread_cond_signal, pthread_cond_t* condition) {
  return trace(Call::kSignal, [=] { return EXTRAE_NEXT(pthread_cond_signal)(condition); });
}

EXTRAE_INTERPOSE(int, pthread_cond_broadcast, pthread_cond_t* condition) {
  return trace(Call::kBroadcast, [=] { return EXTRAE_NEXT(pthread_cond_broadcast)(condition); });
}

EXTRAE_INTERPOSE(int, pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return trace(Call::kConditionWait, [=] { return EXTRAE_NEXT(pthread_cond_wait)(condition, mutex); });
}

EXTRAE_INTERPOSE(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
                 const timespec* limit) {
  return trace(Call::kConditionWait,
               [=] { return EXTRAE_NEXT(pthread_cond_timedwait)(condition, mutex, limit); });
}

EXTRAE_INTERPOSE(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
                 clockid_t clock, const timespec* limit) {
  return trace(Call::kConditionWait,
               [=] { return EXTRAE_NEXT(pthread_cond_clockwait)(condition, mutex, clock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_barrier_wait, pthread_barrier_t* barrier) {
  return trace(Call::kBarrier, [=] { return EXTRAE_NEXT(pthread_barrier_wait)(barrier); });
}

}  // namespace extrae::modules::pthread
