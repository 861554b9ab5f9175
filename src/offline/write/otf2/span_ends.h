// The model gives a state, a message or a collective as one record, and OTF2 wants an event at each end. This
// puts the ends in order of time, however far apart they are and whichever comes first.
#pragma once

#include <cstdint>
#include <memory>
#include <tuple>

#include "offline/io/spill_sorter.h"
#include "offline/model/arrivals.h"
#include "offline/model/trace.h"
#include "offline/write/otf2/communicators.h"
#include "offline/write/otf2/share.h"

namespace extrae::writers::otf2 {

struct SpanEnd {
  // In their order within an instant. A state that follows another then leaves no gap between them.
  // Those from kSend on follow the events of their instant.
  enum class Kind : uint8_t {
    kStateBegin,
    kStateEnd,
    kReceive,
    kCollectiveEnd,
    kSend,
    kTransfer,
    kWholeCollective,  // one that takes no time
    kCollectiveBegin,
  };

  uint64_t time = 0;
  uint64_t span = 0;  // the same number at both ends
  uint64_t size = 0;
  int64_t tag = 0;  // or the bytes that an MPI operation received
  uint32_t thread = 0;
  uint32_t subject = 0;  // a state or a communicator
  uint32_t peer = 0;
  Kind kind = Kind::kStateBegin;
  model::Paradigm paradigm = model::Paradigm::kMpi;
  uint32_t code = 0;    // an OperationCode
  uint32_t window = 0;  // among those of the communicator

  bool operator<(const SpanEnd& other) const {
    return std::tie(time, kind, span) < std::tie(other.time, other.kind, other.span);
  }
};

class SpanEnds {
 public:
  using Reader = io::SpillSorter<SpanEnd>::Reader;

  // It keeps only the ends in the share, but needs all messages to choose their communicators.
  SpanEnds(const Share& share, Communicators& communicators);

  void add(const model::State& state);
  void add(const model::Arrow& message);
  void add(const model::Operation& operation);
  // Call once, before read(). Returns the number of messages that readers may pair wrongly.
  uint64_t finish();

  Reader read() const { return Reader(ends_); }

  // The window or the communicator of an operation.
  uint32_t definition_of(const SpanEnd& operation) const {
    if (!is_on_window(operation)) return operation.subject;
    return communicators_.windows().definitions().at(window_of(operation));
  }

  const model::Arrivals& arrivals() const { return arrivals_; }
  // MPI operations that were left out, since their own task or their target is not a member.
  uint64_t misplaced() const { return misplaced_; }

 private:
  struct Message {
    uint32_t sender;
    uint32_t receiver;
    int64_t tag;
    uint64_t sent;
    uint64_t received;
    uint64_t size;
    bool is_flow;
    uint32_t carrier;

    auto channel() const {
      return std::tuple(is_flow, carrier, sender, receiver, static_cast<uint32_t>(tag));
    }
    bool operator<(const Message& other) const {
      return std::tuple(channel(), sent, received) < std::tuple(other.channel(), other.sent, other.received);
    }
  };

  static bool is_on_window(const SpanEnd& operation) {
    return operation.kind == SpanEnd::Kind::kTransfer || operation.paradigm != model::Paradigm::kMpi;
  }
  static Windows::Window window_of(const SpanEnd& operation) {
    return {operation.subject, operation.window, static_cast<uint32_t>(operation.paradigm)};
  }
  uint32_t root_of(const model::Operation& operation, uint32_t own_rank);
  void keep(const SpanEnd& end) {
    if (share_.has(end.thread)) ends_.add(end);
  }

  const Share& share_;
  Communicators& communicators_;
  std::unique_ptr<io::SpillSorter<Message>> messages_;
  io::SpillSorter<SpanEnd> ends_;
  model::Arrivals arrivals_;
  uint32_t last_flow_ = 0;
  uint64_t misplaced_ = 0;
};

}  // namespace extrae::writers::otf2
