#include "export/otf2/span_ends.h"

#include <algorithm>
#include <vector>

namespace extrae::exporters::otf2 {
namespace {

constexpr size_t kSortMemory = size_t{2} * 1024 * 1024;
constexpr size_t kMostLanes = 64;

}  // namespace

SpanEnds::SpanEnds(const Share& share)
    : share_(share), messages_(std::make_unique<io::SpillSorter<Message>>(kSortMemory)), ends_(kSortMemory) {}

void SpanEnds::add(const model::State& state) {
  SpanEnd end{
      .time = state.begin, .span = ends_.size(), .thread = state.location.thread, .subject = state.state};
  keep(end);
  end.time = std::max(state.begin, state.end);
  end.kind = SpanEnd::Kind::kStateEnd;
  keep(end);
}

void SpanEnds::add(const model::Message& message) {
  // Flows overtake each other freely, as when work is stolen, so each has a tag of its own.
  const int64_t tag = message.is_flow ? ++last_flow_ : message.tag;
  messages_->add({message.sender.thread, message.receiver.thread, tag, message.sent,
                  arrivals_.time_of(message), message.size, message.is_flow});
}

// Readers pair the sends and receives of a channel in order, as MPI does. So a message that overtakes
// another moves to the first lane on which it overtakes none.
uint64_t SpanEnds::finish(Communicators& communicators) {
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
    const Route route = message.is_flow ? communicators.route_flow(message.sender, message.receiver, lane)
                                        : communicators.route(message.sender, message.receiver, lane);
    const uint64_t span = ends_.size();
    keep({message.sent, span, message.size, message.tag, message.sender, route.communicator,
          route.receiver_rank, SpanEnd::Kind::kSend});
    keep({message.received, span, message.size, message.tag, message.receiver, route.communicator,
          route.sender_rank, SpanEnd::Kind::kReceive});
  }
  messages_ = nullptr;
  ends_.finish();
  return unordered;
}

}  // namespace extrae::exporters::otf2
