#include "offline/write/otf2/span_ends.h"

#include <algorithm>
#include <vector>

#include "offline/write/otf2/calls.h"

namespace extrae::writers::otf2 {
namespace {

constexpr size_t kMemoryOfEnds = size_t{2} * 1024 * 1024;
constexpr size_t kMostCopies = 64;

}  // namespace

SpanEnds::SpanEnds(const Share& share, Communicators& communicators)
    : share_(share),
      communicators_(communicators),
      messages_(std::make_unique<io::SpillSorter<Message>>(kMemoryOfEnds)),
      ends_(kMemoryOfEnds) {}

void SpanEnds::add(const model::State& state) {
  const Record begin{.time = state.begin,
                     .value = state.state,
                     .definition = kStateParameter,
                     .kind = RecordKind::kStateBegin};
  SpanEnd end{.record = begin, .span = ends_.size(), .thread = state.location.thread};
  keep(end);
  end.record.time = std::max(state.begin, state.end);
  end.record.kind = RecordKind::kStateEnd;
  keep(end);
}

void SpanEnds::add(const model::Arrow& message) {
  // Flows overtake each other freely, as when work is stolen, so each has a tag of its own.
  const int64_t tag = message.is_flow ? ++last_flow_ : message.tag;
  messages_->add({message.sender.thread, message.receiver.thread, tag, message.sent,
                  arrivals_.time_of(message), message.size, message.is_flow,
                  communicators_.mpi_communicator_of(message)});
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
  const model::Paradigm paradigm = operation.call.category->paradigm;
  const Record record{.time = operation.begin,
                      .value = static_cast<int64_t>(operation.sent),
                      .definition = paradigm == model::Paradigm::kMpi
                                        ? communicators_.number_of(operation.communicator)
                                        : operation.communicator,
                      .peer = *peer,
                      .tag = std::bit_cast<uint32_t>(OperationCode::of(operation.call.role())),
                      .kind = RecordKind::kWholeCollective,
                      .paradigm = paradigm};
  SpanEnd end{record, ends_.size(), static_cast<int64_t>(operation.received), operation.thread};
  if (!operation.is_collective) {
    end.record.kind = RecordKind::kTransfer;
    end.window = operation.window;
  } else if (operation.end > operation.begin) {
    end.record.kind = RecordKind::kCollectiveBegin;
    ends_.add(end);
    end.record.kind = RecordKind::kCollectiveEnd;
    end.record.time = operation.end;
  }
  if (is_on_window(end)) communicators_.windows().try_emplace(window_of(end));
  ends_.add(end);
}

// Readers pair the sends and receives of a channel in order, as MPI does. So a message that overtakes
// another moves to the first copy of its communicator on which it overtakes none. Returns how many found
// none.
uint64_t SpanEnds::add_messages() {
  uint64_t unordered = 0;
  messages_->finish();
  Message previous{};
  std::vector<uint64_t> last_arrivals;  // of each copy
  for (io::SpillSorter<Message>::Reader reader(*messages_); reader.peek() != nullptr; reader.pop()) {
    const Message& message = *reader.peek();
    if (message.channel() != previous.channel()) last_arrivals.clear();
    previous = message;
    uint32_t copy = 0;
    while (copy < last_arrivals.size() && last_arrivals[copy] > message.received) ++copy;
    if (copy == kMostCopies) {
      --copy;
      ++unordered;
    } else if (copy == last_arrivals.size()) {
      last_arrivals.push_back(message.received);
    } else {
      last_arrivals[copy] = message.received;
    }
    const Route route =
        message.is_flow ? communicators_.route_flow(message.sender, message.receiver, copy)
                        : communicators_.route(message.sender, message.receiver, message.communicator, copy);
    const uint64_t span = ends_.size();
    const auto keep_end = [&](RecordKind kind, uint64_t time, uint32_t thread, uint32_t peer) {
      const Record record{time, static_cast<int64_t>(message.size), route.communicator,
                          peer, static_cast<uint32_t>(message.tag), kind};
      keep({record, span, message.tag, thread});
    };
    keep_end(RecordKind::kSend, message.sent, message.sender, route.receiver_rank);
    keep_end(RecordKind::kReceive, message.received, message.receiver, route.sender_rank);
  }
  messages_ = nullptr;
  return unordered;
}

void SpanEnds::finish(const std::string& output, io::Findings& findings) {
  const uint64_t unordered = add_messages();
  findings.warn_of(output + ": ", unordered, "message",
                   " overtook too many others with the same tag; readers will pair them wrongly");
  ends_.finish();
  communicators_.number_windows(share_.team());
  share_.team().add_up({&misplaced_});
  findings.warn_of(output + ": left out ", misplaced_, "MPI operation",
                   " whose task or target is not in the communicator, or not in the trace");
  arrivals_.report(output, findings);
}

}  // namespace extrae::writers::otf2
