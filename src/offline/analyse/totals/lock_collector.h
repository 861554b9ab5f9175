// Waits for locks, and who held them meanwhile. A release accounts for a wait's time since the release before
// it. A wait that sees no release is put down to the thread that held the lock when it began.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "offline/analyse/totals/collect.h"

namespace extrae::report {

class LockCollector {
 public:
  LockCollector(const model::Topology& topology, Totals& totals);

  // These take pthread calls and the beginnings of routines.
  static bool takes(const model::Category& category) {
    return category.paradigm == model::Paradigm::kPthread ||
           category.role.action == model::Action::kThreadRoutine;
  }
  void begin(const model::Slice& slice);
  void end(const model::Slice& slice, const model::End& end);

 private:
  using Lock = std::pair<uint32_t, int64_t>;  // a task and an address

  struct Wait {
    const model::Slice* slice;
    uint32_t lock_site;
    uint64_t accounted_until;
    std::optional<uint32_t> first_holder;
    bool has_seen_release = false;
  };
  struct Share {
    uint32_t lock_site;
    uint64_t time;
  };

  uint64_t key_of(uint32_t thread, int64_t kernel_id) const;
  void begin_wait(const model::Slice& slice, Lock lock, int64_t holder);
  void end_wait(const model::Slice& slice, Lock lock, const model::End& end);
  void begin_release(const model::Slice& slice, Lock lock);
  void end_release(const model::Slice& slice);

  const model::Topology& topology_;
  Totals& totals_;
  std::unordered_map<uint64_t, uint32_t> threads_;  // the latest, by node and the kernel's id
  std::map<Lock, std::vector<Wait>> waits_;
  model::PerSlice<std::vector<Share>> shares_;  // of a release, whose site comes only at its end
};

}  // namespace extrae::report
