// The waits among the threads of a process, in OpenMP and pthreads, and for a thread or process to be
// started.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "offline/analyse/critical_path/sync_points.h"
#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

class ThreadWaits {
 public:
  ThreadWaits(const model::Topology& topology, Waits& waits);

  // For a thread's first record, before it is added.
  void start(uint32_t thread, uint64_t time);
  void begin(const model::Slice& slice);
  void end(const model::Slice& slice, uint64_t time);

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
