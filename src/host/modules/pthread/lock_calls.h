// The records of calls on locks, conditions, semaphores, futexes and barriers. Each `real` here makes the C
// library's call, and returns an error number or else 0.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>

#include "host/modules/pthread/calls.h"

namespace extrae::modules::pthread {

struct LockCall {
  Call call;
  const void* object;
  bool waits = false;
  // Where the program called, if the call waits for a lock or may give one to a thread that does.
  const void* site = nullptr;
  std::optional<pid_t> holder{};  // of a lock that was found held; 0 if it is not known
  const void* mutex = nullptr;    // that goes with a condition
};

// Whether a thread is in a recorded wait for the object. It may also be true for another's sake.
bool is_awaited(const void* object);
// The same for a wait on a condition that goes with the mutex, which ends by taking it.
bool is_awaited_after_condition(const void* mutex);

// False if nothing was recorded; there must then be no end.
bool begin_lock_call(const LockCall& call);
void end_lock_call(const LockCall& call, int error);

template <typename Real>
[[gnu::noinline]] int record(const LockCall& call, Real real) {
  if (!begin_lock_call(call)) return real();
  const int error = call_or_abandon(real, [&call] { end_lock_call(call, ECANCELED); });
  end_lock_call(call, error);
  return error;
}

// For a call that never waits, and wakes nobody.
template <typename Real>
int trace_try(Call call, const void* object, Real real) {
  return lock_detail() == Detail::kEveryCall ? record({call, object}, real) : real();
}

// For a call that wakes those who wait for the object. A lock's has a site.
template <typename Real>
int trace_release(Call call, const void* object, const void* site, Real real) {
  const Detail detail = lock_detail();
  if (detail == Detail::kNothing) return real();
  if (is_awaited(object)) return record({.call = call, .object = object, .site = site}, real);
  return detail == Detail::kEveryCall ? record({call, object}, real) : real();
}

// For a call that has done its work without waiting.
inline int finish_at_once(Detail detail, Call call, const void* object, int error) {
  return detail == Detail::kEveryCall ? record({call, object}, [error] { return error; }) : error;
}

// A timed call refuses other clocks and limits even if it need not wait, so an attempt cannot stand in for
// it.
inline bool is_valid(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC; }
inline bool is_valid(clockid_t clock, const timespec* limit) {
  return is_valid(clock) && limit != nullptr && limit->tv_nsec >= 0 && limit->tv_nsec < 1'000'000'000;
}

}  // namespace extrae::modules::pthread
