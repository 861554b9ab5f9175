#include "offline/analyse/critical_path/mpi_waits.h"

#include <algorithm>
#include <array>
#include <utility>

namespace extrae::report::critical {
namespace {

// MPIs send smaller messages without waiting for the receiver.
constexpr uint64_t kLeastRendezvous = 4096;

}  // namespace

SyncPoints::Handle MpiWaits::arrive(const model::Slice& slice, const model::Role& role) {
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

void MpiWaits::add_failed_polls(uint32_t thread, uint64_t time) {
  Thread& own = threads_[thread];
  own.polled_at = time;
  if (own.current.begin == time && own.previous.role.action != model::Action::kProbe)
    own.current.waits_since = own.previous.end;
}

void MpiWaits::begin(const model::Slice& slice) {
  const uint32_t thread = slice.location.thread;
  end(thread, slice.begin);
  Thread& own = threads_[thread];
  own.previous =
      std::exchange(own.current, {slice.region, slice.region.role(), slice.begin, kOpen, slice.begin});
  if (own.polled_at == slice.begin) own.current.waits_since = own.previous.end;
  if (own.previous.role.action == model::Action::kProbe) own.current.waits_since = own.previous.waits_since;
  own.point = arrive(slice, own.current.role);
}

void MpiWaits::end(uint32_t thread, uint64_t time) {
  Thread& own = threads_[thread];
  if (own.current.end != kOpen) return;
  const Cause last = sync_points_.leave(own.point);
  if (last.time > own.current.begin) offer(thread, own.current, last);
  own.current.end = time;
  waits_.add(thread, time, std::exchange(own.cause, {}));
}

const MpiWaits::Call* MpiWaits::call_at(uint32_t thread, uint64_t time) const {
  for (const Call* call : {&threads_[thread].previous, &threads_[thread].current}) {
    if (call->region.category != nullptr && call->begin <= time && time <= call->end) return call;
  }
  return nullptr;
}

void MpiWaits::offer(uint32_t thread, const Call& call, Cause cause) {
  if (cause.thread == thread) return;
  cause.call = call.region;
  if (call.end != kOpen) {
    waits_.add(thread, call.end, cause);
  } else if (Cause& latest = threads_[thread].cause; cause.rank() > latest.rank()) {
    latest = cause;
  }
}

// A large or synchronous send cannot end until its receiver has come into MPI, which it did at `ready`.
void MpiWaits::release_sender(const Reception& reception, uint64_t ready) {
  const Cause& sending = reception.sending;
  const Call* call = call_at(sending.thread, ready);
  if (call == nullptr || call->role.family != model::Family::kPointToPoint) return;
  const bool is_for_this_message =
      call->begin <= sending.time ||
      (call->role.action == model::Action::kComplete && sending.size >= kLeastRendezvous);
  if (is_for_this_message && ready > std::max(sending.time, call->begin))
    offer(sending.thread, *call,
          {ready, Reason::kLateReceiver, reception.receiver, {}, sending.size, sending.tag});
}

bool MpiWaits::add(const Reception& reception) {
  const Call* call = call_at(reception.receiver, reception.time);
  if (call == nullptr) return false;
  if (reception.is_arrival && reception.sending.time > call->waits_since)
    offer(reception.receiver, *call, reception.sending);
  if (reception.sending.reason == Reason::kMessage) release_sender(reception, call->begin);
  return true;
}

}  // namespace extrae::report::critical
