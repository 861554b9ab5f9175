// Waits for another thread's word rather than for a lock: conditions, barriers, semaphores and futexes. The
// timed forms have the value of the plain one.
#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>

#include "host/modules/pthread/lock_calls.h"
#include "shared/platform/futex_lock.h"

namespace extrae::modules::pthread {
namespace {

using NextTryWait = Next<"sem_trywait", int(sem_t*)>;
using NextSyscall = Next<"syscall", long(long, long, long, long, long, long, long)>;

template <typename Real>
int wait_on_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, const void* site, Real real) {
  if (lock_detail() == Detail::kNothing) return real();
  // The C library releases the mutex by a call that does not come here.
  if (is_awaited(mutex))
    record({.call = Call::kMutexUnlock, .object = mutex, .site = site}, [] { return 0; });
  return record({.call = Call::kConditionWait, .object = condition, .waits = true, .mutex = mutex}, real);
}

// Gives `trace` the real call in the form that it takes, for one that returns -1 and sets errno.
template <typename Real, typename Trace>
auto with_errno(Real real, Trace trace) {
  decltype(real()) result = 0;
  trace([&] {
    result = real();
    return result == -1 ? errno : 0;
  });
  return result;
}

// Most C libraries act on a pending cancellation in sem_wait even if it need not wait. Those do the same in
// sem_timedwait, and none does in sem_trywait.
bool take_as_wait_would(sem_t* semaphore) {
  constexpr timespec kPast{};
  int value = 0;
  return sem_getvalue(semaphore, &value) == 0 && value > 0 &&
         Next<"sem_timedwait", int(sem_t*, const timespec*)>::get()(semaphore, &kPast) == 0;
}

template <typename Real>
int wait_on_semaphore(sem_t* semaphore, bool is_like_wait, Real real) {
  const Detail detail = lock_detail();
  if (detail == Detail::kNothing) return real();
  const int saved_errno = errno;
  if (is_like_wait ? take_as_wait_would(semaphore) : NextTryWait::get()(semaphore) == 0)
    return finish_at_once(detail, Call::kSemaphoreWait, semaphore, 0);
  errno = saved_errno;
  return with_errno(real, [=](auto call) { record({Call::kSemaphoreWait, semaphore, true}, call); });
}

[[gnu::noinline]] long call_futex(long word, long operation, long value, long limit, long other, long mask) {
  const auto real = [=] { return NextSyscall::get()(SYS_futex, word, operation, value, limit, other, mask); };
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  const bool waits = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
  const bool wakes = command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET;
  // The runtime's own calls may come from a clone that shares a thread's variables, and must not change
  // those.
  if ((!waits && !wakes) || runtime().must_pass_through() != 0 || lock_detail() == Detail::kNothing)
    return real();
  const auto* object = reinterpret_cast<const void*>(word);  // NOLINT(performance-no-int-to-ptr): it is one
  return with_errno(real, [=](auto call) {
    return waits ? record({Call::kFutexWait, object, true}, call)
                 : trace_release(Call::kFutexWake, object, nullptr, call);
  });
}

}  // namespace

EXTRAE_INTERPOSE(int, pthread_cond_signal, pthread_cond_t* condition) {
  return trace_release(Call::kSignal, condition, nullptr,
                       [=] { return EXTRAE_NEXT(pthread_cond_signal)(condition); });
}

EXTRAE_INTERPOSE(int, pthread_cond_broadcast, pthread_cond_t* condition) {
  return trace_release(Call::kBroadcast, condition, nullptr,
                       [=] { return EXTRAE_NEXT(pthread_cond_broadcast)(condition); });
}

EXTRAE_INTERPOSE(int, pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return wait_on_condition(condition, mutex, __builtin_return_address(0),
                           [=] { return EXTRAE_NEXT(pthread_cond_wait)(condition, mutex); });
}

EXTRAE_INTERPOSE(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
                 const timespec* limit) {
  return wait_on_condition(condition, mutex, __builtin_return_address(0),
                           [=] { return EXTRAE_NEXT(pthread_cond_timedwait)(condition, mutex, limit); });
}

EXTRAE_INTERPOSE(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
                 clockid_t clock, const timespec* limit) {
  if (EXTRAE_NEXT(pthread_cond_clockwait) == nullptr) return ENOSYS;
  return wait_on_condition(condition, mutex, __builtin_return_address(0), [=] {
    return EXTRAE_NEXT(pthread_cond_clockwait)(condition, mutex, clock, limit);
  });
}

EXTRAE_INTERPOSE(int, pthread_barrier_wait, pthread_barrier_t* barrier) {
  const auto real = [=] { return EXTRAE_NEXT(pthread_barrier_wait)(barrier); };
  return lock_detail() == Detail::kNothing ? real() : record({Call::kBarrier, barrier, true}, real);
}

EXTRAE_INTERPOSE(int, sem_post, sem_t* semaphore) {
  return with_errno([=] { return EXTRAE_NEXT(sem_post)(semaphore); },
                    [=](auto call) { trace_release(Call::kSemaphorePost, semaphore, nullptr, call); });
}

EXTRAE_INTERPOSE(int, sem_trywait, sem_t* semaphore) {
  return with_errno([=] { return NextTryWait::get()(semaphore); },
                    [=](auto call) { trace_try(Call::kSemaphoreWait, semaphore, call); });
}

EXTRAE_INTERPOSE(int, sem_wait, sem_t* semaphore) {
  return wait_on_semaphore(semaphore, true, [=] { return EXTRAE_NEXT(sem_wait)(semaphore); });
}

EXTRAE_INTERPOSE(int, sem_timedwait, sem_t* semaphore, const timespec* limit) {
  const auto real = [=] { return EXTRAE_NEXT(sem_timedwait)(semaphore, limit); };
  return is_valid(CLOCK_REALTIME, limit) ? wait_on_semaphore(semaphore, true, real) : real();
}

EXTRAE_INTERPOSE(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* limit) {
  if (EXTRAE_NEXT(sem_clockwait) == nullptr) {
    errno = ENOSYS;
    return -1;
  }
  const auto real = [=] { return EXTRAE_NEXT(sem_clockwait)(semaphore, clock, limit); };
  return is_valid(clock, limit) ? wait_on_semaphore(semaphore, false, real) : real();
}

// The C++ library waits in this way for a future, a latch or an atomic. Like the real function, it passes on
// six arguments, however many it was given.
EXTRAE_INTERPOSE(long, syscall, long number, long first, long second, long third, long fourth, long fifth,
                 long sixth) {
  if (number == SYS_futex && sixth != platform::FutexLock::kSignature && may_be_recording())
    return call_futex(first, second, third, fourth, fifth, sixth);
  return NextSyscall::get()(number, first, second, third, fourth, fifth, sixth);
}

}  // namespace extrae::modules::pthread
