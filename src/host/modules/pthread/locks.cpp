// Locks, conditions and barriers. The try and timed forms have the value of the plain one.
#include "host/modules/pthread/calls.h"

namespace extrae::modules::pthread {

// clang-format off
EXTRAE_PTHREAD_CALL(pthread_mutex_lock, kMutexLock, (pthread_mutex_t* mutex), (mutex))
EXTRAE_PTHREAD_CALL(pthread_mutex_trylock, kMutexLock, (pthread_mutex_t* mutex), (mutex))
EXTRAE_PTHREAD_CALL(pthread_mutex_timedlock, kMutexLock, (pthread_mutex_t* mutex, const timespec* limit),
                    (mutex, limit))
EXTRAE_PTHREAD_CALL(pthread_mutex_clocklock, kMutexLock,
                    (pthread_mutex_t* mutex, clockid_t clock, const timespec* limit),
                    (mutex, clock, limit))
EXTRAE_PTHREAD_CALL(pthread_rwlock_rdlock, kReadLock, (pthread_rwlock_t* lock), (lock))
EXTRAE_PTHREAD_CALL(pthread_rwlock_tryrdlock, kReadLock, (pthread_rwlock_t* lock), (lock))
EXTRAE_PTHREAD_CALL(pthread_rwlock_timedrdlock, kReadLock, (pthread_rwlock_t* lock, const timespec* limit),
                    (lock, limit))
EXTRAE_PTHREAD_CALL(pthread_rwlock_clockrdlock, kReadLock,
                    (pthread_rwlock_t* lock, clockid_t clock, const timespec* limit),
                    (lock, clock, limit))
EXTRAE_PTHREAD_CALL(pthread_rwlock_wrlock, kWriteLock, (pthread_rwlock_t* lock), (lock))
EXTRAE_PTHREAD_CALL(pthread_rwlock_trywrlock, kWriteLock, (pthread_rwlock_t* lock), (lock))
EXTRAE_PTHREAD_CALL(pthread_rwlock_timedwrlock, kWriteLock, (pthread_rwlock_t* lock, const timespec* limit),
                    (lock, limit))
EXTRAE_PTHREAD_CALL(pthread_rwlock_clockwrlock, kWriteLock,
                    (pthread_rwlock_t* lock, clockid_t clock, const timespec* limit),
                    (lock, clock, limit))
EXTRAE_PTHREAD_CALL(pthread_mutex_unlock, kMutexUnlock, (pthread_mutex_t* mutex), (mutex))
EXTRAE_PTHREAD_CALL(pthread_rwlock_unlock, kReadWriteUnlock, (pthread_rwlock_t* lock), (lock))
EXTRAE_PTHREAD_CALL(pthread_cond_signal, kSignal, (pthread_cond_t* condition), (condition))
EXTRAE_PTHREAD_CALL(pthread_cond_broadcast, kBroadcast, (pthread_cond_t* condition), (condition))
EXTRAE_PTHREAD_CALL(pthread_cond_wait, kConditionWait, (pthread_cond_t* condition, pthread_mutex_t* mutex),
                    (condition, mutex))
EXTRAE_PTHREAD_CALL(pthread_cond_timedwait, kConditionWait,
                    (pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* limit),
                    (condition, mutex, limit))
EXTRAE_PTHREAD_CALL(pthread_cond_clockwait, kConditionWait,
                    (pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock, const timespec* limit),
                    (condition, mutex, clock, limit))
EXTRAE_PTHREAD_CALL(pthread_barrier_wait, kBarrier, (pthread_barrier_t* barrier), (barrier))
// clang-format on

}  // namespace extrae::modules::pthread
