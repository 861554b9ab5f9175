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
#include "offline/write/otf2/record.h"
#include "offline/write/otf2/share.h"

namespace extrae::writers::otf2 {

struct SpanEnd {
  Record record;      // it has a state in place of its string, and a communicator in place of a window
  uint64_t span = 0;  // the same number at both ends
  int64_t extra = 0;  // the whole of a message's tag, or the bytes that an operation received
  uint32_t thread = 0;
  uint32_t window = 0;  // among those of the communicator

  bool operator<(const SpanEnd& other) const {
    return std::tie(record.time, record.kind, span) <
           std::tie(other.record.time, other.record.kind, other.span);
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
  // Call once, before read(). Its findings name `output`.
  void finish(const std::string& output, io::Findings& findings);

  Reader read() const { return Reader(ends_); }

  // The window or the communicator of an operation.
  uint32_t definition_of(const SpanEnd& operation) const {
    if (!is_on_window(operation)) return operation.record.definition;
    return communicators_.windows().at(window_of(operation));
  }

 private:
  struct Message {
    uint32_t sender;
    uint32_t receiver;
    int64_t tag;
    uint64_t sent;
    uint64_t received;
    uint64_t size;
    bool is_flow;
    uint32_t communicator;

    auto channel() const {
      return std::tuple(is_flow, communicator, sender, receiver, static_cast<uint32_t>(tag));
    }
    bool operator<(const Message& other) const {
      return std::tuple(channel(), sent, received) < std::tuple(other.channel(), other.sent, other.received);
    }
  };

  static bool is_on_window(const SpanEnd& operation) {
    return operation.record.kind == RecordKind::kTransfer ||
           operation.record.paradigm != model::Paradigm::kMpi;
  }
  static Window window_of(const SpanEnd& operation) {
    return {operation.record.definition, operation.window, static_cast<uint32_t>(operation.record.paradigm)};
  }
  uint64_t add_messages();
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
  uint64_t misplaced_ = 0;  // operations whose own task or target is not a member
};

}  // namespace extrae::writers::otf2
