// The waits for threads and processes to start and to end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

class LifeWaits {
 public:
  LifeWaits(const model::Topology& topology, Waits& waits)
      : topology_(topology),
        waits_(waits),
        threads_(topology.threads.size()),
        processes_(topology.tasks.size()) {}

  // For a thread's first record, before it is added.
  void start(uint32_t thread, uint64_t time);
  void begin(const model::Slice& slice);
  // With `is_explained` it adds no wait.
  void end(const model::Slice& slice, uint64_t time, bool is_explained);
  void add(const model::State& state);
  void add_cpu_time(uint32_t thread, uint64_t time, uint64_t increase);
  void finish();

  // It has no regions or communication of its own, and outlives on both sides the tasks that communicate.
  bool is_launcher(uint32_t task) const;

 private:
  struct Thread {
    uint64_t begin = kNever;
    uint64_t end = 0;
    Cause start;
    uint32_t open_regions = 0;
    uint64_t worked_until = 0;  // in a region, on a processor, or through those it waited for
    uint64_t slept_until = 0;   // by its CPU time
    uint64_t waited_for_sleepers = 0;
    uint64_t waiting = 0;  // in such states, up to `waiting_until`
    uint64_t waiting_until = 0;
    uint64_t reading = kNever;  // of its CPU time
    uint64_t waiting_at_reading = 0;
  };
  struct Process {
    uint32_t first_thread = 0;
    uint64_t begin = kNever;
    uint64_t end = 0;
    uint64_t worked_until = 0;
    Cause creation;  // the latest that does not name its thread
    Cause thread_end;
    Cause work_end;
    std::optional<uint32_t> last_child;
    bool has_regions = false;
    bool communicates = false;
    bool records_waits = false;
  };
  using TaskAndId = std::pair<uint32_t, int64_t>;

  Process& process_of(uint32_t thread) { return processes_[topology_.threads[thread].task]; }
  void work_until(uint32_t thread, uint64_t time);
  bool has_waited_for_sleep(uint32_t thread, uint64_t wait_begin, uint64_t sleep_begin, uint64_t sleep_end);
  void end_join(const model::Slice& slice, uint64_t time);
  void end_wait_for_child(const model::Slice& slice, uint64_t time);
  void infer_wake_up(uint32_t thread, uint64_t sleep_begin, uint64_t time);

  const model::Topology& topology_;
  Waits& waits_;
  std::vector<Thread> threads_;
  std::vector<Process> processes_;
  std::map<TaskAndId, Cause> creations_;                    // by the number of a thread that has yet to start
  std::map<TaskAndId, Cause> ends_;                         // by that of one that has yet to be joined
  std::map<std::pair<uint32_t, int64_t>, uint32_t> tasks_;  // by node and process id
  uint64_t job_begin_ = kNever;                             // of the tasks that communicate
  uint64_t job_end_ = 0;
};

}  // namespace extrae::report::critical
