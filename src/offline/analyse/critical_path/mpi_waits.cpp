#include "offline/analyse/critical_path/mpi_waits.h"

#include <algorithm>
#include <array>
#include <utility>

#include "shared/format/call_patterns.h"

namespace extrae::report::critical {
namespace {

// Calls go by Extrae's values.
// Barrier, Allreduce, Alltoall, Allgather, Reduce_scatter and its block form.
constexpr auto kHoldingCollectives = std::to_array<int64_t>({8, 10, 11, 17, 80, 168});
// These may name no communicator: Init, Finalize, those that make communicators or windows, Win_free,
// Win_fence, File_open and File_close.
constexpr auto kOtherMeetings =
    std::to_array<int64_t>({31, 32, 21, 22, 23, 43, 49, 194, 63, 64, 68, 141, 142, 355, 356, 357});
// shmem_init, shmem_finalize, and the calls of the symmetric heap.
constexpr auto kShmemMeetings = std::to_array<int64_t>({31, 32, 70, 71, 72, 73, 74});
constexpr auto kProbes = std::to_array<int64_t>({61, 62, 190, 191});
constexpr auto kCompletions = std::to_array<int64_t>({5, 6, 59, 60});

// MPIs send smaller messages without waiting for the receiver.
constexpr uint64_t kLeastRendezvous = 4096;

bool is_among(std::span<const int64_t> calls, model::Event event) {
  return std::ranges::find(calls, event.value) != calls.end();
}

enum class Meeting : uint8_t { kNone, kOther, kLooseCollective, kHoldingCollective };

Meeting meeting_in(model::Event call) {
  using format::Pattern;
  if (call.type == format::kMpiCollectiveType)
    return is_among(kHoldingCollectives, call) ? Meeting::kHoldingCollective : Meeting::kLooseCollective;
  if (model::is_mpi_call_type(call.type))
    return is_among(kOtherMeetings, call) ? Meeting::kOther : Meeting::kNone;
  if (call.type == format::kShmemCallType && is_among(kShmemMeetings, call)) return Meeting::kOther;
  const Pattern pattern = format::pattern_of(call.type, call.value);
  if (pattern == Pattern::kBarrier || pattern == Pattern::kAllReduce) return Meeting::kHoldingCollective;
  return is_collective(pattern) ? Meeting::kLooseCollective : Meeting::kNone;
}

}  // namespace

void MpiWaits::add(uint32_t thread, uint64_t time, model::Event event, std::span<const model::Event> record) {
  if (threads_[thread].current.end == kOpen) end(thread, time);
  if (event.value != 0) begin(thread, time, event, record);
}

Meetings::Seat MpiWaits::arrive(uint32_t thread, uint64_t time, model::Event event, int64_t communicator) {
  const uint32_t task = topology_.threads[thread].task;
  const uint32_t application = topology_.tasks[task].application;
  const Meeting meeting = meeting_in(event);
  if (meeting == Meeting::kNone) return nullptr;
  if (meeting == Meeting::kOther)
    return meetings_.arrive({application, communicator, event.type, event.value}, true, thread, time);
  int64_t& count = loose_collectives_[{task, communicator}];
  const bool holds_all = meeting == Meeting::kHoldingCollective;
  count = holds_all ? 0 : count + 1;
  return meetings_.arrive({application, communicator, event.type, holds_all ? -event.value : count},
                          holds_all, thread, time);
}

void MpiWaits::begin(uint32_t thread, uint64_t time, model::Event event,
                     std::span<const model::Event> record) {
  Thread& own = threads_[thread];
  own.previous = std::exchange(own.current, {event, time, kOpen, time});
  int64_t communicator = 0;
  for (const auto& [type, value] : record) {
    if (type == format::kCommunicatorType) communicator = value;
    if ((type == format::kFailedProbesType || type == format::kFailedTestsType) && value > 0)
      own.current.waits_since = own.previous.end;
  }
  if (is_among(kProbes, own.previous.event)) own.current.waits_since = own.previous.waits_since;
  own.seat = arrive(thread, time, event, communicator);
}

void MpiWaits::end(uint32_t thread, uint64_t time) {
  Thread& own = threads_[thread];
  const Cause last = meetings_.leave(own.seat);
  if (last.time > own.current.begin) offer(thread, own.current, last);
  own.current.end = time;
  waits_.add(thread, time, std::exchange(own.cause, {}));
}

const MpiWaits::Call* MpiWaits::call_at(uint32_t thread, uint64_t time) const {
  for (const Call* call : {&threads_[thread].previous, &threads_[thread].current}) {
    if (call->event.type != 0 && call->begin <= time && time <= call->end) return call;
  }
  return nullptr;
}

void MpiWaits::offer(uint32_t thread, const Call& call, Cause cause) {
  if (cause.thread == thread) return;
  cause.call = call.event;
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
  if (call == nullptr || call->event.type != format::kMpiPointToPointType) return;
  const bool is_for_this_message = call->begin <= sending.time ||
                                   (is_among(kCompletions, call->event) && sending.size >= kLeastRendezvous);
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
