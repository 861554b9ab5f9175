// The records of pthread calls, and whether they are wanted.
#pragma once

#include <atomic>
#include <cstdint>

#include "host/modules/support/interposer.h"

namespace extrae::modules::pthread {

// Extrae's values, and from kSemaphoreWait on our own.
enum class Call : uint8_t {
  kExit = 1,
  kCreate = 2,
  kJoin = 3,
  kDetach = 4,
  kWriteLock = 5,
  kReadLock = 6,
  kReadWriteUnlock = 7,
  kMutexLock = 8,
  kMutexUnlock = 9,
  kSignal = 10,
  kBroadcast = 11,
  kConditionWait = 12,
  kBarrier = 13,
  kSemaphoreWait = 101,
  kSemaphorePost = 102,
  kFutexWait = 103,
  kFutexWake = 104,
};

// Which of the calls from kWriteLock on are recorded.
enum class Detail : uint8_t { kNothing, kWaits, kEveryCall };

// The gate for which the settings were read, times 256, plus the detail. It orders nothing.
[[gnu::visibility("hidden")]] extern constinit std::atomic<uint64_t> detail_of_run;
Detail read_detail();

inline Detail lock_detail() {
  const uint64_t known = detail_of_run.load(std::memory_order_relaxed);
  if (known >> 8 == read_gate()) [[likely]] {
    return has_stack_to_record() ? static_cast<Detail>(known) : Detail::kNothing;
  }
  return may_be_recording() ? read_detail() : Detail::kNothing;
}

// Whether a call is to be recorded now. If so, its type has its names.
bool is_wanted(const OwnWork& own);
// The flags of its records.
unsigned counters();

struct NewThread {
  uintptr_t function;  // what it is named after
  uint32_t number;
};

// The beginnings return false if nothing was recorded; there must then be no end.
bool begin_call(Call call);
// `joined` is a thread's number, or 0.
void end_call(uint32_t joined = 0);
bool begin_creation(NewThread thread);
void end_creation();
bool begin_routine(NewThread thread);
void end_routine();

// Whether a new thread gets a row although the settings leave its calls out.
bool announces_only();

}  // namespace extrae::modules::pthread
