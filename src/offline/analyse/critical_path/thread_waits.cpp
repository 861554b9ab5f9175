#include "offline/analyse/critical_path/thread_waits.h"

#include <algorithm>

#include "shared/format/catalogue.h"

namespace extrae::report::critical {
namespace {

enum PthreadCall : uint8_t {
  kExit = 1,
  kCreate,
  kJoin,
  kDetach,
  kWriteLock,
  kReadLock,
  kUnlockReadWrite,
  kLock,
  kUnlock,
  kSignal,
  kBroadcast,
  kConditionWait,
  kBarrier,
};

}  // namespace

ThreadWaits::ThreadWaits(const model::Topology& topology, Waits& waits)
    : topology_(topology), waits_(waits), processes_(topology.tasks.size()), open_(topology.threads.size()) {}

void ThreadWaits::start(uint32_t thread, uint64_t time, std::span<const model::Event> record) {
  const uint32_t task = topology_.threads[thread].task;
  Process& process = processes_[task];
  Cause cause = process.creation.reason != Reason::kNone ? process.creation : process.start;
  if (process.start.reason == Reason::kNone) {
    process.start = {time, Reason::kAssumedStart, thread};
    tasks_by_pid_[topology_.tasks[task].pid] = task;
    const auto pid = std::ranges::find(record, format::kParentProcessIdType, &model::Event::type);
    const auto parent = pid != record.end() && pid->value > 0
                            ? tasks_by_pid_.find(static_cast<uint32_t>(pid->value))
                            : tasks_by_pid_.end();
    if (parent != tasks_by_pid_.end()) cause = processes_[parent->second].start;
  }
  if (cause.time == time) return;
  if (cause.reason == Reason::kAssumedStart) cause.time = time;
  waits_.add(thread, time, cause);
}

void ThreadWaits::begin(uint32_t thread, uint64_t time, model::Event call, Cause Process::* waker,
                        bool is_barrier) {
  constexpr size_t kDeepest = 1024;  // another tool's values may follow each other and never end
  if (open_[thread].size() == kDeepest) open_[thread].clear();
  const Meetings::Key key{topology_.threads[thread].task, 0, call.type, 0};
  open_[thread].push_back(
      {call, time, waker, is_barrier ? meetings_.arrive(key, true, thread, time) : nullptr});
}

void ThreadWaits::end(uint32_t thread, uint64_t time, uint32_t type) {
  std::vector<OpenWait>& open = open_[thread];
  if (open.empty() || open.back().call.type != type) return;
  OpenWait& wait = open.back();
  Cause cause = meetings_.leave(wait.seat);
  if (wait.waker != nullptr) {
    const Cause& waking = processes_[topology_.threads[thread].task].*wait.waker;
    if (waking.time > cause.time) cause = waking;
  }
  cause.call = wait.call;
  if (cause.time > wait.since) waits_.add(thread, time, cause);
  open.pop_back();
}

void ThreadWaits::begin_pthread_call(uint32_t thread, uint64_t time, model::Event call) {
  Process& process = processes_[topology_.threads[thread].task];
  const Cause now{time, Reason::kWakeUp, thread};
  Cause Process::* waker = nullptr;
  switch (call.value) {
    case kCreate: process.creation = {time, Reason::kStart, thread}; break;
    case kExit: process.thread_end = now; break;
    case kJoin: waker = &Process::thread_end; break;
    case kWriteLock:
    case kReadLock:
    case kLock: waker = &Process::unlock; break;
    case kUnlockReadWrite:
    case kUnlock: process.unlock = now; break;
    case kSignal:
    case kBroadcast: process.signal = now; break;
    case kConditionWait:
      process.unlock = now;
      waker = &Process::signal;
      break;
    default: break;
  }
  begin(thread, time, call, waker, call.value == kBarrier);
}

void ThreadWaits::add(uint32_t thread, uint64_t time, model::Event event) {
  Process& process = processes_[topology_.threads[thread].task];
  const std::vector<OpenWait>& open = open_[thread];
  const Cause now{time, Reason::kWakeUp, thread, event};
  if (event.value == 0) {
    // The routine is also shown on the creator, during its call.
    const bool is_creating = !open.empty() && open.back().call.type == format::kPthreadCallType;
    if (event.type == format::kThreadRoutineType && !is_creating) process.thread_end = now;
    if (event.type == format::kExecutedTaskType) process.task_end = now;
    if (event.type == format::kExecutedTaskType || event.type == format::kOpenMpFunctionType)
      process.work_end = now;
    end(thread, time, event.type);
    return;
  }
  switch (event.type) {
    case format::kPthreadCallType: begin_pthread_call(thread, time, event); break;
    case format::kParallelType: process.fork = now; break;
    case format::kOpenMpFunctionType: waits_.add(thread, time, process.fork); break;
    // Threads run the tasks that are left while they wait in these. Only the one that forked shows its join.
    case format::kOpenMpBarrierType: begin(thread, time, event, &Process::task_end, true); break;
    case format::kOpenMpJoinType: begin(thread, time, event, &Process::work_end, true); break;
    case format::kTaskwaitType: begin(thread, time, event, &Process::task_end, false); break;
    case format::kTaskgroupType:
      begin(thread, time, event, event.value == 2 ? &Process::task_end : nullptr, false);
      break;
    default: break;
  }
}

}  // namespace extrae::report::critical
