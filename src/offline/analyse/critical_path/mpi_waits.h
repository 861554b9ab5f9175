// The waits inside MPI calls. It goes by events alone, so a .prv gives what raw files give.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "offline/analyse/critical_path/meetings.h"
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

  // For an event of an MPI call's type, and the record that it is in.
  void add(uint32_t thread, uint64_t time, model::Event event, std::span<const model::Event> record);
  // Call it after the events of its time. False if the receiver was in no call then.
  bool add(const Reception& reception);

 private:
  static constexpr uint64_t kOpen = UINT64_MAX;

  struct Call {
    model::Event event{};  // of type 0 before the first
    uint64_t begin = 0;
    uint64_t end = 0;
    uint64_t waits_since = 0;  // before its beginning if polls or a probe led up to it
  };
  struct Thread {
    Call previous;
    Call current;
    Cause cause;  // the latest for the current call
    Meetings::Seat seat;
  };

  void begin(uint32_t thread, uint64_t time, model::Event event, std::span<const model::Event> record);
  void end(uint32_t thread, uint64_t time);
  Meetings::Seat arrive(uint32_t thread, uint64_t time, model::Event event, int64_t communicator);
  const Call* call_at(uint32_t thread, uint64_t time) const;
  void offer(uint32_t thread, const Call& call, Cause cause);
  void release_sender(const Reception& reception, uint64_t ready);

  const model::Topology& topology_;
  Waits& waits_;
  std::vector<Thread> threads_;
  Meetings meetings_;
  // By task and communicator, the collectives since the last that held everybody.
  std::map<std::pair<uint32_t, int64_t>, int64_t> loose_collectives_;
};

}  // namespace extrae::report::critical
