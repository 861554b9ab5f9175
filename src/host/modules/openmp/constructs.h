// The constructs that are open on the calling thread, and their records. Those that are not recorded are
// tracked too, so that every end finds its own start whenever tracing or the option bit changes.
#pragma once

#include <atomic>
#include <cstdint>

namespace extrae::modules::openmp {

enum class Construct : uint8_t {
  // The search for a construct to end stops at these three.
  kParallel,
  kBody,  // one thread's share of a parallel region
  kTask,
  kLoop,
  kSections,
  kSingle,
  kMasked,
  kBarrier,
  kJoin,
  kTaskCreation,
  kTaskwait,
  kTaskgroup,
  kTaskgroupWait,
  kTaskloop,
};

enum class Lock : uint8_t { kExplicit, kCritical, kOrdered };

// Current once is_recording has returned true.
struct Settings {
  std::atomic<bool> is_enabled;
  std::atomic<bool> counters;
  std::atomic<bool> every_lock;
  std::atomic<bool> lock_waits;  // only those
  std::atomic<bool> tasks;
  std::atomic<bool> task_arrows;
  std::atomic<bool> taskloops;
  std::atomic<bool> taskloop_arrows;
};
const Settings& settings();
// False in burst mode too.
bool is_recording();

struct Details {
  const void* code = nullptr;  // names it; see program_code.h
  // The runtime's identity for a task. For a body on the primary thread, the call that began its region.
  const void* subject = nullptr;
  uint64_t task_id = 0;
  bool is_wanted = true;
};

void begin(Construct construct, const Details& details = {});
// Also ends what is open inside it. Does nothing unless it is open in the current task.
void end(Construct construct);
bool is_open(Construct construct);
// The explicit task that the thread runs (0), or the one that this suspended (1). Null for an implicit task.
const void* running_task(unsigned level);
// Of the innermost one that is open in the current task, or null. For a body it is the subject.
const void* code_of(Construct construct);

// A worker is idle whenever it is in no region.
void begin_worker();
void end_thread();

// `code` is the return address of the call.
void await_lock(Lock lock, const void* code);
// `is_new` is false for a nestable lock that the thread holds already.
void acquire_lock(Lock lock, bool is_new);
void release_lock(Lock lock);
// By default a wait is recorded only at its end, if it was long. This begins its record now. Signal-safe.
void show_pending_wait();

}  // namespace extrae::modules::openmp
