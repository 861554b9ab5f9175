// Mutexes and read-write locks. A call first tries to take its lock, and is a wait only if that fails. The
// try and timed forms have the value of the plain one.
#include "host/modules/pthread/lock_calls.h"
#include "host/modules/pthread/lock_state.h"

namespace extrae::modules::pthread {

// glibc has it from 2.32 on.
[[gnu::weak, gnu::visibility("default")]] extern char is_single_threaded __asm__("__libc_single_threaded");

EXTRAE_INTERPOSE(int, pthread_mutex_trylock, pthread_mutex_t* mutex) {
  return trace_try(Call::kMutexLock, mutex, [=] { return EXTRAE_NEXT(pthread_mutex_trylock)(mutex); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_tryrdlock, pthread_rwlock_t* lock) {
  return trace_try(Call::kReadLock, lock, [=] { return EXTRAE_NEXT(pthread_rwlock_tryrdlock)(lock); });
}

EXTRAE_INTERPOSE(int, pthread_rwlock_trywrlock, pthread_rwlock_t* lock) {
  return trace_try(Call::kWriteLock, lock, [=] { return EXTRAE_NEXT(pthread_rwlock_trywrlock)(lock); });
}

namespace {

// EBUSY if it is held.
int attempt(pthread_mutex_t* mutex) {
  if (MutexState(mutex).is_simple()) [[likely]] {
    return EXTRAE_NEXT(pthread_mutex_trylock)(mutex);
  }
  constexpr timespec kPast{};
  const int error =
      Next<"pthread_mutex_timedlock", int(pthread_mutex_t*, const timespec*)>::get()(mutex, &kPast);
  return error == ETIMEDOUT ? EBUSY : error;
}

// A lone thread cannot wait, and glibc spares it the atomic instruction that an attempt would take.
bool is_alone_with(const pthread_mutex_t* mutex) {
  return &is_single_threaded != nullptr && is_single_threaded != 0 && !MutexState(mutex).is_shared();
}

template <typename Real>
[[gnu::always_inline]] inline int lock_mutex(pthread_mutex_t* mutex, const void* site, Real real) {
  const Detail detail = lock_detail();
  if (detail == Detail::kNothing || (detail == Detail::kWaits && is_alone_with(mutex))) return real();
  if (const int error = attempt(mutex); error != EBUSY) [[likely]] {
    return finish_at_once(detail, Call::kMutexLock, mutex, error);
  }
  return record({Call::kMutexLock, mutex, true, site, MutexState(mutex).holder()}, real);
}

template <typename Real>
int lock_read_write(Call call, pthread_rwlock_t* lock, const void* site, Real real) {
  const Detail detail = lock_detail();
  if (detail == Detail::kNothing) return real();
  const int error = call == Call::kReadLock ? EXTRAE_NEXT(pthread_rwlock_tryrdlock)(lock)
                                            : EXTRAE_NEXT(pthread_rwlock_trywrlock)(lock);
  if (error == 0) return finish_at_once(detail, call, lock, 0);
  return record({call, lock, true, site, writer_of(lock)}, real);
}

}  // namespace

EXTRAE_INTERPOSE(int, pthread_mutex_lock, pthread_mutex_t* mutex) {
  return lock_mutex(mutex, __builtin_return_address(0),
                    [=] { return EXTRAE_NEXT(pthread_mutex_lock)(mutex); });
}

EXTRAE_INTERPOSE(int, pthread_mutex_timedlock, pthread_mutex_t* mutex, const timespec* limit) {
  return lock_mutex(mutex, __builtin_return_address(0),
                    [=] { return EXTRAE_NEXT(pthread_mutex_timedlock)(mutex, limit); });
}

EXTRAE_INTERPOSE(int, pthread_mutex_clocklock, pthread_mutex_t* mutex, clockid_t clock,
                 const timespec* limit) {
  if (EXTRAE_NEXT(pthread_mutex_clocklock) == nullptr) return ENOSYS;
  const auto real = [=] { return EXTRAE_NEXT(pthread_mutex_clocklock)(mutex, clock, limit); };
  return is_valid(clock) ? lock_mutex(mutex, __builtin_return_address(0), real)
                         : trace_try(Call::kMutexLock, mutex, real);
}

// While a waiter is on its way from being woken, a running thread may take and release the mutex many
// thousand times. Those releases wake nobody, and are left out.
EXTRAE_INTERPOSE(int, pthread_mutex_unlock, pthread_mutex_t* mutex) {
  const auto real = [=] { return EXTRAE_NEXT(pthread_mutex_unlock)(mutex); };
  const Detail detail = lock_detail();
  if (detail == Detail::kNothing) return real();
  if (MutexState(mutex).wakes_on_unlock()) [[unlikely]] {
    if (is_awaited(mutex))
      return record({Call::kMutexUnlock, mutex, false, __builtin_return_address(0)}, real);
    if (is_awaited_after_condition(mutex)) return record({Call::kMutexUnlock, mutex}, real);
  }
  return detail == Detail::kEveryCall ? record({Call::kMutexUnlock, mutex}, real) : real();
}

EXTRAE_INTERPOSE(int, pthread_rwlock_unlock, pthread_rwlock_t* lock) {
  return trace_release(Call::kReadWriteUnlock, lock, __builtin_return_address(0),
                       [=] { return EXTRAE_NEXT(pthread_rwlock_unlock)(lock); });
}

// `parameters` and `arguments` are in parentheses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXTRAE_READ_WRITE_LOCK(name, call, parameters, arguments, has_valid_limit)          \
  EXTRAE_INTERPOSE(int, name, EXTRAE_UNPACK parameters) {                                   \
    if (EXTRAE_NEXT(name) == nullptr) return ENOSYS;                                        \
    const auto real = [=] { return EXTRAE_NEXT(name) arguments; };                          \
    return has_valid_limit ? lock_read_write(call, lock, __builtin_return_address(0), real) \
                           : trace_try(call, lock, real);                                   \
  }
#define EXTRAE_READ_WRITE_LOCKS(side, call)                                                                  \
  EXTRAE_READ_WRITE_LOCK(pthread_rwlock_##side, call, (pthread_rwlock_t * lock), (lock), true)               \
  EXTRAE_READ_WRITE_LOCK(pthread_rwlock_timed##side, call, (pthread_rwlock_t * lock, const timespec* limit), \
                         (lock, limit), is_valid(CLOCK_REALTIME, limit))                                     \
  EXTRAE_READ_WRITE_LOCK(pthread_rwlock_clock##side, call,                                                   \
                         (pthread_rwlock_t * lock, clockid_t clock, const timespec* limit),                  \
                         (lock, clock, limit), is_valid(clock, limit))
// NOLINTEND(bugprone-macro-parentheses)

EXTRAE_READ_WRITE_LOCKS(rdlock, Call::kReadLock)
EXTRAE_READ_WRITE_LOCKS(wrlock, Call::kWriteLock)

}  // namespace extrae::modules::pthread
