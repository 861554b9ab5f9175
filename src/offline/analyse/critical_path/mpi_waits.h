// The waits inside calls of communication.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "offline/analyse/critical_path/sync_points.h"
#include "offline/analyse/critical_path/waits.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

// A moment at which a message's receiver asked for it, or had it.
struct Reception {
  uint64_t time;
  Cause sending;
  uint32_t receiver;
  bool is_arrival;
  uint64_t awaited;

  bool operator<(const Reception& other) const { return time < other.time; }
};

class MpiWaits {
 public:
  MpiWaits(const model::Topology& topology, Waits& waits)
      : topology_(topology), waits_(waits), threads_(topology.threads.size()) {}

  void begin(const model::Slice& slice);
  void end(uint32_t thread, uint64_t time);
  // Just before or after the call that they led up to begins.
  void add_failed_polls(uint32_t thread, uint64_t time);
  // Call it after the events of its time. False if the receiver was in no call then.
  bool add(const Reception& reception);

 private:
  static constexpr uint64_t kOpen = UINT64_MAX;

  struct Call {
    model::Region region{};  // without a category before the first
    model::Role role{};
    uint64_t begin = 0;
    uint64_t end = 0;
    uint64_t waits_since = 0;  // before its beginning if polls or a probe led up to it
  };
  struct Thread {
    Call previous;
    Call current;
    Cause cause;  // the latest for the current call
    SyncPoints::Handle point;
    uint64_t polled_at = kOpen;
  };

  SyncPoints::Handle arrive(const model::Slice& slice, const model::Role& role);
  const Call* call_at(uint32_t thread, uint64_t time) const;
  void offer(uint32_t thread, const Call& call, Cause cause);
  void release_sender(const Reception& reception, uint64_t ready);

  const model::Topology& topology_;
  Waits& waits_;
  std::vector<Thread> threads_;
  SyncPoints sync_points_;
  // By task and communicator, the collectives since the last that held everybody.
  std::map<std::pair<uint32_t, int64_t>, int64_t> loose_collectives_;
};

}  // namespace extrae::report::critical
