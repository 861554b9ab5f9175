#include "offline/write/otf2/span_ends.h"

#include <algorithm>
#include <vector>

#include "offline/write/otf2/calls.h"

namespace extrae::writers::otf2 {
namespace {

constexpr size_t kMemoryOfEnds = size_t{2} * 1024 * 1024;
constexpr size_t kMostLanes = 64;

}  // namespace

SpanEnds::SpanEnds(const Share& share, Communicators& communicators)
    : share_(share),
      communicators_(communicators),
      messages_(std::make_unique<io::SpillSorter<Message>>(kMemoryOfEnds)),
      ends_(kMemoryOfEnds) {}

void SpanEnds::add(const model::State& state) {
  SpanEnd end{
      .time = state.begin, .span = ends_.size(), .thread = state.location.thread, .subject = state.state};
  keep(end);
  end.time = std::max(state.begin, state.end);
  end.kind = SpanEnd::Kind::kStateEnd;
  keep(end);
}

void SpanEnds::add(const model::Arrow& message) {
  // Flows overtake each other freely, as when work is stolen, so each has a tag of its own.
  const int64_t tag = message.is_flow ? ++last_flow_ : message.tag;
  messages_->add({message.sender.thread, message.receiver.thread, tag, message.sent,
                  arrivals_.time_of(message), message.size, message.is_flow,
                  communicators_.carrier_of(message)});
}

// On the root's side of an intercommunicator no root is recorded, and only the root has data.
uint32_t SpanEnds::root_of(const model::Operation& operation, uint32_t own_rank) {
  if (operation.call.category->paradigm == model::Paradigm::kMpi && !has_root(operation.call.role()))
    return OTF2_COLLECTIVE_ROOT_NONE;
  if (const auto rank = communicators_.rank_of(operation.communicator, operation.peer)) return *rank;
  const bool has_two_sides =
      communicators_.header().mpi.communicators[operation.communicator].other_group.has_value();
  const bool has_data = operation.sent > 0 || operation.received > 0;
  return has_two_sides && has_data ? own_rank : uint32_t{OTF2_COLLECTIVE_ROOT_NONE};
}

void SpanEnds::add(const model::Operation& operation) {
  if (!share_.has(operation.thread) || (operation.is_collective && !collective_of(operation.call.role())))
    return;
  const uint32_t task = communicators_.header().topology.threads[operation.thread].task;
  const std::optional<uint32_t> rank = communicators_.rank_of(operation.communicator, task);
  const std::optional<uint32_t> peer = operation.is_collective
                                           ? root_of(operation, rank.value_or(0))
                                           : communicators_.rank_of(operation.communicator, operation.peer);
  if (!peer || !rank) {
    ++misplaced_;
    return;
  }
  SpanEnd end{.time = operation.begin,
              .span = ends_.size(),
              .size = operation.sent,
              .tag = static_cast<int64_t>(operation.received),
              .thread = operation.thread,
              .subject = operation.call.category->paradigm == model::Paradigm::kMpi
                             ? communicators_.number_of(operation.communicator)
                             : operation.communicator,
              .peer = *peer,
              .kind = SpanEnd::Kind::kWholeCollective,
              .paradigm = operation.call.category->paradigm,
              .code = std::bit_cast<uint32_t>(OperationCode::of(operation.call.role()))};
  if (!operation.is_collective) {
    end.kind = SpanEnd::Kind::kTransfer;
    end.window = operation.window;
  } else if (operation.end > operation.begin) {
    end.kind = SpanEnd::Kind::kCollectiveBegin;
    ends_.add(end);
    end.kind = SpanEnd::Kind::kCollectiveEnd;
    end.time = operation.end;
  }
  if (is_on_window(end)) communicators_.windows().add(window_of(end));
  ends_.add(end);
}

// Readers pair the sends and receives of a channel in order, as MPI does. So a message that overtakes
// another moves to the first lane on which it overtakes none.
uint64_t SpanEnds::finish() {
  uint64_t unordered = 0;
  messages_->finish();
  Message previous{};
  std::vector<uint64_t> last_arrivals;  // of each lane
  for (io::SpillSorter<Message>::Reader reader(*messages_); reader.peek() != nullptr; reader.pop()) {
    const Message& message = *reader.peek();
    if (message.channel() != previous.channel()) last_arrivals.clear();
    previous = message;
    uint32_t lane = 0;
    while (lane < last_arrivals.size() && last_arrivals[lane] > message.received) ++lane;
    if (lane == kMostLanes) {
      --lane;
      ++unordered;
    } else if (lane == last_arrivals.size()) {
      last_arrivals.push_back(message.received);
    } else {
      last_arrivals[lane] = message.received;
    }
    const Route route = message.is_flow
                            ? communicators_.route_flow(message.sender, message.receiver, lane)
                            : communicators_.route(message.sender, message.receiver, message.carrier, lane);
    const uint64_t span = ends_.size();
    keep({message.sent, span, message.size, message.tag, message.sender, route.communicator,
          route.receiver_rank, SpanEnd::Kind::kSend});
    keep({message.received, span, message.size, message.tag, message.receiver, route.communicator,
          route.sender_rank, SpanEnd::Kind::kReceive});
  }
  messages_ = nullptr;
  ends_.finish();
  communicators_.windows().define_all(share_.team());
  share_.team().add_up({&misplaced_});
  return unordered;
}

}  // namespace extrae::writers::otf2
