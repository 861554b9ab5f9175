// The waits inside calls of communication.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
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

  void begin(const model::Slice& slice) {
    const uint32_t thread = slice.location.thread;
    end(thread, slice.begin);
    Thread& own = threads_[thread];
    own.previous =
        std::exchange(own.current, {slice.region, slice.region.role(), slice.begin, kOpen, slice.begin});
    if (own.polled_at == slice.begin) own.current.waits_since = own.previous.end;
    if (own.previous.role.action == model::Action::kProbe) own.current.waits_since = own.previous.waits_since;
    own.point = arrive(slice, own.current.role);
  }

  void end(uint32_t thread, uint64_t time) {
    Thread& own = threads_[thread];
    if (own.current.end != kOpen) return;
    const Cause last = sync_points_.leave(own.point);
    if (last.time > own.current.begin) offer(thread, own.current, last);
    own.current.end = time;
    waits_.add(thread, time, std::exchange(own.cause, {}));
  }

  bool is_in_call(uint32_t thread) const { return threads_[thread].current.end == kOpen; }

  // Just before or after the call that they led up to begins.
  void add_failed_polls(uint32_t thread, uint64_t time) {
    Thread& own = threads_[thread];
    own.polled_at = time;
    if (own.current.begin == time && own.previous.role.action != model::Action::kProbe)
      own.current.waits_since = own.previous.end;
  }

  // Call it after the events of its time. False if the receiver was in no call then.
  bool add(const Reception& reception) {
    const Call* call = call_at(reception.receiver, reception.time);
    if (call == nullptr) return false;
    if (reception.is_arrival && reception.sending.time > call->waits_since)
      offer(reception.receiver, *call, reception.sending);
    if (reception.sending.reason == Reason::kMessage) release_sender(reception, call->begin);
    return true;
  }

 private:
  // MPIs send smaller messages without waiting for the receiver.
  static constexpr uint64_t kLeastRendezvous = 4096;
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

  SyncPoints::Handle arrive(const model::Slice& slice, const model::Role& role) {
    if (role.wait == model::Wait::kForNone) return nullptr;
    const uint32_t thread = slice.location.thread;
    const uint32_t task = topology_.threads[thread].task;
    const auto* group = model::find_attribute<int64_t>(slice.attributes, model::Key::Meaning::kGroup);
    const int64_t communicator = group != nullptr ? *group : 0;
    const bool holds_all = role.wait == model::Wait::kForAll;
    int64_t which = -slice.region.id;
    if (role.family == model::Family::kCollective) {
      int64_t& count = loose_collectives_[{task, communicator}];
      count = holds_all ? 0 : count + 1;
      if (!holds_all) which = count;
    }
    return sync_points_.arrive({topology_.tasks[task].application, communicator, slice.category().id, which},
                               holds_all, thread, slice.begin);
  }

  const Call* call_at(uint32_t thread, uint64_t time) const {
    for (const Call* call : {&threads_[thread].previous, &threads_[thread].current}) {
      if (call->region.category != nullptr && call->begin <= time && time <= call->end) return call;
    }
    return nullptr;
  }

  void offer(uint32_t thread, const Call& call, Cause cause) {
    if (cause.thread == thread) return;
    cause.call = call.region;
    if (call.end != kOpen) {
      waits_.add(thread, call.end, cause);
    } else if (Cause& latest = threads_[thread].cause; cause.rank() > latest.rank()) {
      latest = cause;
    }
  }

  // A large or synchronous send cannot end until its receiver has come into MPI, which it did at `ready`.
  void release_sender(const Reception& reception, uint64_t ready) {
    const Cause& sending = reception.sending;
    const Call* call = call_at(sending.thread, ready);
    if (call == nullptr || call->role.family != model::Family::kPointToPoint) return;
    const bool is_for_this_message =
        call->begin <= sending.time ||
        (call->role.action == model::Action::kComplete && sending.size >= kLeastRendezvous);
    if (is_for_this_message && ready > std::max(sending.time, call->begin))
      offer(sending.thread, *call,
            inferred({ready, Reason::kLateReceiver, reception.receiver, {}, sending.size, sending.tag}));
  }

  const model::Topology& topology_;
  Waits& waits_;
  std::vector<Thread> threads_;
  SyncPoints sync_points_;
  // By task and communicator, the collectives since the last that held everybody.
  std::map<std::pair<uint32_t, int64_t>, int64_t> loose_collectives_;
};

}  // namespace extrae::report::critical
