#include "offline/read/otf2/traffic.h"

#include "offline/classic/reserved.h"

namespace extrae::readers::otf2 {
namespace {

using CallKey = classic::ImportedTypes::CallKey;
using model::Pattern;

// Score-P counts a collective's bytes once for each member that they go to or come from. With MPI_IN_PLACE
// that is one member fewer, which shows only if the count does not divide.
void count_bytes_once(const model::Role& role, uint64_t members, bool is_root,
                      Traffic::Operation& operation) {
  const auto once = [&](uint64_t& bytes) { bytes /= bytes % members == 0 ? members : members - 1; };
  uint64_t& sent = operation.sent;
  uint64_t& received = operation.received;
  if (role.pattern == Pattern::kBroadcast && is_root) sent = std::exchange(received, 0);
  if (role.pattern == Pattern::kReduce && is_root) {
    received = sent > 0 ? sent : received / std::max<uint64_t>(members - 1, 1);
    sent = 0;
  }
  if (role.pattern == Pattern::kAllReduce || role.pattern == Pattern::kAllGather) once(sent);
  if (role.pattern == Pattern::kAllReduce || role.pattern == Pattern::kReduceScatter) once(received);
  if (role.pattern == Pattern::kScan) {
    const uint64_t partners = role.variant == model::Variant::kExclusive ? members - 1 : members + 1;
    sent = received = (sent + received) / std::max<uint64_t>(partners, 1);
  }
}

}  // namespace

void Traffic::end_call(Position position) {
  const Call& call = calls_.back();
  if (call.operation) reading_.records.add(position, *call.operation, call.event);
  if (!call.operation && is_collective(call.role.pattern) && !call.role.is_nonblocking &&
      !reading_.definitions.is_ours())
    ++(call.is_sized ? reading_.ungrouped_collectives : reading_.bare_collectives);
  for (MessageEnd& end : ends_) {
    if (end.is_send || !reading_.definitions.is_ours()) end.end = position.time;
    reading_.records.add(end);
  }
  ends_.clear();
  calls_.pop_back();
}

std::optional<MessageEnd> Traffic::end_of(uint64_t time, const Message& message, bool is_send) {
  const Communicator* communicator = reading_.communicators.find(message.communicator, task_);
  const auto peer = communicator != nullptr ? communicator->thread_of(message.rank, task_) : std::nullopt;
  if (!peer) {
    ++reading_.misplaced;
    return std::nullopt;
  }
  const bool names_threads = communicator->group->has_rank_for_each_thread();
  const uint32_t own = names_threads ? thread_ : task_;
  const uint32_t other = names_threads ? *peer : reading_.header.topology.threads[*peer].task;
  // Ours are already where the model had them.
  const bool is_moved =
      !calls_.empty() && !communicator->has_flows && !(is_send && reading_.definitions.is_ours());
  return MessageEnd{.channel = {communicator->id, is_send ? own : other, is_send ? other : own, message.tag},
                    .posted = reading_.records.next_position(time),
                    .is_send = is_send,
                    .is_flow = communicator->has_flows,
                    .thread = thread_,
                    .communicator = communicator->index,
                    .begin = is_moved ? calls_.back().position.time : time,
                    .end = time,
                    .size = message.size,
                    .tag = message.whole_tag.value_or(message.tag)};
}

void Traffic::keep(const MessageEnd& end) {
  constexpr size_t kMostEndsOfCall = 65536;
  if (calls_.empty() || end.is_flow || ends_.size() == kMostEndsOfCall) {
    reading_.records.add(end);
  } else {
    ends_.push_back(end);
  }
}

// Requests that are never completed must not fill the memory. A forgotten receive counts as posted late.
void Traffic::remember(uint64_t id, const Request& request) {
  constexpr size_t kMostRequests = 100'000;
  if (requests_.size() == kMostRequests) requests_.clear();
  requests_.insert_or_assign(id, request);
}

void Traffic::send(uint64_t time, const Message& message) {
  const std::optional<MessageEnd> end = end_of(time, message, true);
  if (!end) return;
  if (message.request) remember(*message.request, {*end, {}});
  keep(*end);
}

void Traffic::post(uint64_t time, uint64_t request) {
  remember(request, {{.posted = reading_.records.next_position(time)},
                     calls_.empty() ? std::nullopt : std::optional(calls_.back())});
}

void Traffic::receive(uint64_t time, const Message& message) {
  std::optional<MessageEnd> end = end_of(time, message, false);
  if (!end) return;
  if (const auto request =
          message.request ? requests_.extract(*message.request) : decltype(requests_)::node_type()) {
    end->posted = request.mapped().end.posted;
    end->begin = end->posted.time;
  }
  keep(*end);
}

void Traffic::cancel(uint64_t request) {
  const auto found = requests_.extract(request);
  if (!found || !found.mapped().end.is_send) return;
  found.mapped().end.is_cancellation = true;
  reading_.records.add(found.mapped().end);
}

// The sorter takes it back to the call's beginning. Our own calls have their attributes.
void Traffic::describe(const Call& call, CallKey key, uint64_t value) {
  constexpr uint32_t kAfterTheArchives = 1 << 16;
  if (reading_.definitions.is_ours()) return;
  reading_.records.add(Step{call.position, static_cast<int64_t>(value), reading_.types.key(key), thread_,
                            Step::Kind::kAttribute, kAfterTheArchives + static_cast<uint32_t>(key)});
}

// Null also for one of threads, or of a process and its accelerators.
const Communicator* Traffic::communicator_of(const Operation& operation) {
  const Communicator* communicator = reading_.communicators.find(operation.communicator, task_);
  if (communicator == nullptr) ++reading_.misplaced;
  return communicator != nullptr && communicator->index != model::kNoCommunicator ? communicator : nullptr;
}

void Traffic::collective(Operation operation, std::optional<uint64_t> request) {
  Call* call = calls_.empty() ? nullptr : &calls_.back();
  auto posted = request ? requests_.extract(*request) : decltype(requests_)::node_type();
  if (request) call = posted && posted.mapped().call ? &*posted.mapped().call : nullptr;
  const Communicator* communicator =
      call != nullptr && !call->operation ? communicator_of(operation) : nullptr;
  if (communicator == nullptr) return;
  const model::Role& role = call->role;
  if (role.wait != model::Wait::kForNone) describe(*call, CallKey::kGroup, communicator->listed_id);
  if (!is_collective(role.pattern)) return;

  const std::optional<uint32_t> root =
      operation.rank == OTF2_COLLECTIVE_ROOT_SELF ? thread_ : communicator->thread_of(operation.rank, task_);
  const uint32_t peer = root ? reading_.header.topology.threads[*root].task : model::kNoTask;
  if (reading_.definitions.creator == Creator::kScoreP && communicator->other_group == nullptr &&
      classic::paradigm_of(call->event.type) == model::Paradigm::kMpi)
    count_bytes_once(role, communicator->group->threads.size(), peer == task_, operation);
  describe(*call, CallKey::kBytesSent, operation.sent);
  describe(*call, CallKey::kBytesReceived, operation.received);
  if (peer == task_) describe(*call, CallKey::kIsRoot, 1);
  call->operation = {
      thread_,           true, {}, communicator->index, peer, 0, call->position.time, 0, operation.sent,
      operation.received};
}

// With no root known, a broadcast only receives and a reduction only sends. The group is taken as all tasks.
void Traffic::size_collective(Pattern pattern, uint64_t block) {
  if (calls_.empty()) return;
  Call& call = calls_.back();
  if (call.role.pattern != pattern || call.role.variant != model::Variant::kPlain ||
      call.role.is_nonblocking || call.operation || std::exchange(call.is_sized, true))
    return;
  const uint64_t blocks = pattern == Pattern::kAllGather ? reading_.header.topology.tasks.size() : 1;
  if (pattern != Pattern::kBroadcast) describe(call, CallKey::kBytesSent, block);
  if (pattern != Pattern::kReduce) describe(call, CallKey::kBytesReceived, blocks * block);
}

void Traffic::transfer(const Operation& operation) {
  const Communicator* communicator = calls_.empty() ? nullptr : communicator_of(operation);
  if (communicator == nullptr) return;
  const std::optional<uint32_t> target = communicator->thread_of(operation.rank, task_);
  const uint32_t peer = target ? reading_.header.topology.threads[*target].task : model::kNoTask;
  Call& call = calls_.back();
  // The model has one transfer for each call.
  if (!communicator->group->ranks.contains(peer) || call.operation) {
    ++reading_.misplaced;
    return;
  }
  describe(call, CallKey::kSize, operation.received > 0 ? operation.received : operation.sent);
  describe(call, CallKey::kTarget, communicator->group->ranks.at(peer));
  describe(call, CallKey::kGroup, communicator->listed_id);
  call.operation = {thread_,
                    false,
                    {},
                    communicator->index,
                    peer,
                    operation.window,
                    call.position.time,
                    0,
                    operation.sent,
                    operation.received};
}

}  // namespace extrae::readers::otf2
