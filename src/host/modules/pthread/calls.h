// The records of pthread calls, and whether they are wanted.
#pragma once

#include <cstdint>

#include "host/modules/support/interposer.h"

namespace extrae::modules::pthread {

// Extrae's values.
enum class Call : uint8_t {
  kExit = 1,
  kCreate,
  kJoin,
  kDetach,
  kWriteLock,
  kReadLock,
  kReadWriteUnlock,
  kMutexLock,
  kMutexUnlock,
  kSignal,
  kBroadcast,
  kConditionWait,
  kBarrier,
};

// False if nothing was recorded; there must then be no end. `routine` is for kCreate.
bool begin_call(Call call, uintptr_t routine = 0);
void end_call(Call call);

bool begin_routine(uintptr_t routine);
void end_routine();

// Whether a new thread gets a row although the settings leave its calls out.
bool announces_only();

template <typename Real>
int trace(Call call, Real real) {
  if (!may_be_recording() || !begin_call(call)) return real();
  const int result = call_or_abandon(real, [call] { end_call(call); });
  end_call(call);
  return result;
}

// `parameters` and `arguments` are in parentheses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXTRAE_PTHREAD_CALL(name, kind, parameters, arguments)             \
  EXTRAE_INTERPOSE(int, name, EXTRAE_UNPACK parameters) {                  \
    return trace(Call::kind, [=] { return EXTRAE_NEXT(name) arguments; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace extrae::modules::pthread
