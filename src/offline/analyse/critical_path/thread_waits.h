// The waits among the threads of a process, in OpenMP and pthreads, and for a thread or process to be
// started.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "offline/analyse/critical_path/sync_points.h"
#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

using model::Action;

class ThreadWaits {
 public:
  ThreadWaits(const model::Topology& topology, Waits& waits)
      : topology_(topology), waits_(waits), processes_(topology.tasks.size()) {}

  // For a thread's first record, before it is added.
  void start(uint32_t thread, uint64_t time) {
    const uint32_t task = topology_.threads[thread].task;
    Process& process = processes_[task];
    Cause cause = process.creation.reason != Reason::kNone ? process.creation : process.start;
    if (process.start.reason == Reason::kNone) {
      process.start = {time, Reason::kAssumedStart, thread};
      tasks_by_pid_[topology_.tasks[task].pid] = task;
      const uint32_t parent_pid = topology_.tasks[task].parent_pid;
      const auto parent = parent_pid > 0 ? tasks_by_pid_.find(parent_pid) : tasks_by_pid_.end();
      if (parent != tasks_by_pid_.end()) cause = processes_[parent->second].start;
    }
    if (cause.time == time) return;
    if (cause.reason == Reason::kAssumedStart) cause.time = time;
    waits_.add(thread, time, cause);
  }

  void begin(const model::Slice& slice) {
    const uint32_t thread = slice.location.thread;
    const uint32_t task = topology_.threads[thread].task;
    Process& process = processes_[task];
    const Cause now{slice.begin, Reason::kWakeUp, thread};
    const Action action = slice.region.role().action;
    OpenWait& wait = open_.add(slice) = {};
    switch (action) {
      case Action::kCreateThread: process.creation = {slice.begin, Reason::kStart, thread}; break;
      case Action::kExitThread: process.thread_end = now; break;
      case Action::kJoinThread: wait.waker = &Process::thread_end; break;
      case Action::kLock: wait.waker = &Process::unlock; break;
      case Action::kUnlock: process.unlock = now; break;
      case Action::kSignal: process.signal = now; break;
      case Action::kConditionWait:
        process.unlock = now;
        wait.waker = &Process::signal;
        break;
      case Action::kFork: process.fork = {slice.begin, Reason::kWakeUp, thread, slice.region}; break;
      case Action::kParallelWork: waits_.add(thread, slice.begin, process.fork); break;
      // Threads run the tasks that are left while they wait in these. Only the one that forked shows its
      // join.
      case Action::kTeamBarrier:
      case Action::kTaskWait: wait.waker = &Process::task_end; break;
      case Action::kTeamJoin: wait.waker = &Process::work_end; break;
      default: break;
    }
    if (action == Action::kThreadBarrier || action == Action::kTeamBarrier || action == Action::kTeamJoin)
      wait.point = sync_points_.arrive({task, 0, slice.category().id, 0}, true, thread, slice.begin);
  }

  void end(const model::Slice& slice, uint64_t time) {
    const uint32_t thread = slice.location.thread;
    Process& process = processes_[topology_.threads[thread].task];
    const Cause now{time, Reason::kWakeUp, thread};
    const Action action = slice.region.role().action;
    if (action == Action::kThreadRoutine) process.thread_end = now;
    if (action == Action::kTask) process.task_end = now;
    if (action == Action::kTask || action == Action::kParallelWork) process.work_end = now;

    OpenWait& wait = open_[slice];
    Cause cause = sync_points_.leave(wait.point);
    if (wait.waker != nullptr && (process.*wait.waker).time > cause.time) cause = process.*wait.waker;
    cause.call = slice.region;
    if (cause.time > slice.begin) waits_.add(thread, time, cause);
  }

 private:
  // Calls name no lock or thread, so a wait is put down to the last call of the kind that can end it.
  struct Process {
    Cause start;  // of its first thread
    Cause creation;
    Cause thread_end;
    Cause fork;
    Cause task_end;
    Cause work_end;  // of a task, or of a share of a parallel region
    Cause unlock;
    Cause signal;
  };
  struct OpenWait {
    Cause Process::* waker = nullptr;
    SyncPoints::Handle point;
  };

  const model::Topology& topology_;
  Waits& waits_;
  SyncPoints sync_points_;
  std::vector<Process> processes_;
  model::PerSlice<OpenWait> open_;
  std::unordered_map<uint32_t, uint32_t> tasks_by_pid_;
};

}  // namespace extrae::report::critical
