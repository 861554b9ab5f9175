// The waits among the threads of a process, in OpenMP and pthreads, and for a thread or process to be
// started.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "offline/analyse/critical_path/meetings.h"
#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"
#include "shared/format/catalogue.h"

namespace extrae::report::critical {

class ThreadWaits {
 public:
  ThreadWaits(const model::Topology& topology, Waits& waits);

  static bool reads(uint32_t type) {
    return (type >= format::kParallelType && type <= format::kTaskgroupType) ||
           type == format::kPthreadCallType;
  }

  // For a thread's first events, before they are added.
  void start(uint32_t thread, uint64_t time, std::span<const model::Event> record);
  void add(uint32_t thread, uint64_t time, model::Event event);

 private:
  // Events name no lock or thread, so a wait is put down to the last event of the kind that can end it.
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
    model::Event call;
    uint64_t since;
    Cause Process::* waker;  // may be null
    Meetings::Seat seat;
  };

  void begin_pthread_call(uint32_t thread, uint64_t time, model::Event call);
  void begin(uint32_t thread, uint64_t time, model::Event call, Cause Process::* waker, bool is_barrier);
  void end(uint32_t thread, uint64_t time, uint32_t type);

  const model::Topology& topology_;
  Waits& waits_;
  Meetings meetings_;
  std::vector<Process> processes_;
  std::vector<std::vector<OpenWait>> open_;  // by thread
  std::unordered_map<uint32_t, uint32_t> tasks_by_pid_;
};

}  // namespace extrae::report::critical
