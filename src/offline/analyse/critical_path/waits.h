// Who waited for whom, by what the calls name or else by their times.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "offline/io/spill_sorter.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

inline constexpr uint64_t kNever = UINT64_MAX;
inline constexpr size_t kSortMemory = size_t{4} * 1024 * 1024;

// Of two at one time, the later in this list is the better explanation.
enum class Reason : uint8_t {
  kNone,
  kSleep,  // a thread's own, from the cause's time until a timer ended it
  kStart,
  kChild,
  kWakeUp,
  kLastArrival,
  kLateReceiver,
  kFlow,
  kMessage,
};

// What another thread did that let the waiting one go on.
struct Cause {
  uint64_t time = 0;
  Reason reason = Reason::kNone;
  uint32_t thread = 0;
  model::Region call{};  // in which the wait was, if in any
  uint64_t size = 0;     // of a message
  int64_t tag = 0;
  bool is_inferred = false;    // from times alone
  uint64_t awaited_since = 0;  // of a lock or condition

  auto rank() const { return std::tuple(time, reason, thread); }
};

inline Cause inferred(Cause cause, bool is_inferred = true) {
  cause.is_inferred = is_inferred;
  return cause;
}

struct Wait {
  uint64_t end;
  uint32_t thread;
  Cause cause;

  // Backwards in time, and of a wait's causes the latest first.
  bool operator<(const Wait& other) const {
    return std::tuple(other.end, other.cause.rank(), other.thread) < std::tuple(end, cause.rank(), thread);
  }
};

class Waits {
 public:
  // It takes only what leads to another thread and not forwards in time, so no path has a cycle.
  void add(uint32_t thread, uint64_t end, const Cause& cause) {
    if (cause.reason != Reason::kNone && cause.thread != thread && cause.time <= end)
      sorted_.add({end, thread, cause});
  }

  void add_sleep(uint32_t thread, uint64_t begin, uint64_t end) {
    sorted_.add({end, thread, {begin, Reason::kSleep, thread}});
  }

  io::SpillSorter<Wait>& sorted() { return sorted_; }

 private:
  io::SpillSorter<Wait> sorted_{kSortMemory};
};

struct Extent {
  std::vector<uint64_t> first_times;  // of each thread
  uint32_t last_thread = 0;
  uint64_t last_time = 0;
  uint64_t backward_messages = 0;
};

// Finds every wait of a trace, and the moment at which it ends. It replays the trace up to twice.
Extent find_waits(model::Trace& trace, Waits& waits);

}  // namespace extrae::report::critical
