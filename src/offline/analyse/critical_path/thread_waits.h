// The waits among the running threads of a process: in OpenMP, and for locks, conditions and barriers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "offline/analyse/critical_path/sync_points.h"
#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

class ThreadWaits {
 public:
  ThreadWaits(const model::Topology& topology, Waits& waits)
      : topology_(topology), waits_(waits), teams_(topology.tasks.size()) {}

  void begin(const model::Slice& slice);
  // With `is_explained` it adds no wait.
  void end(const model::Slice& slice, uint64_t time, bool is_explained);

 private:
  // Extrae's calls name no lock or condition. All of a kind then count as one.
  static constexpr int64_t kAnyLock = 0;
  static constexpr int64_t kAnyCondition = -1;

  // The latest of each in a task.
  struct Team {
    Cause fork;
    Cause task_end;
    Cause work_end;  // of a task, or of a share of a parallel region
  };
  // A lock or condition, for as long as somebody waits for it.
  struct Awaited {
    uint32_t waiters = 0;
    Cause release;
  };
  using AwaitedMap = std::map<std::pair<uint32_t, int64_t>, Awaited>;  // by task and address
  struct OpenWait {
    SyncPoints::Handle point;
    std::optional<AwaitedMap::iterator> object;
    std::optional<AwaitedMap::iterator> mutex;  // of a condition
  };

  AwaitedMap::iterator await(uint32_t task, int64_t address);
  Cause stop_awaiting(std::optional<AwaitedMap::iterator> entry);
  void release(uint32_t task, int64_t address, const Cause& cause);

  const model::Topology& topology_;
  Waits& waits_;
  SyncPoints sync_points_;
  std::vector<Team> teams_;
  AwaitedMap awaited_;
  model::PerSlice<OpenWait> open_;
};

}  // namespace extrae::report::critical
