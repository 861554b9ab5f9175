// What the locations hold, sorted by time in temporary files. Times are nanoseconds from kStartOfClock.
#pragma once

#include <tuple>

#include "offline/classic/definitions.h"
#include "offline/io/progress.h"
#include "offline/io/spill_sorter.h"

namespace extrae::readers::otf2 {

// A corrected time may lie before the start that the archive gives.
inline constexpr uint64_t kStartOfClock = uint64_t{1} << 62;

// Where a step stands in the replay. Orders rise along a location.
struct Position {
  uint64_t time = 0;
  uint64_t order = 0;
  auto operator<=>(const Position&) const = default;
};

struct Step {
  // Attributes belong to the step of another kind that has their position.
  enum class Kind : uint8_t { kAttribute, kBegin, kAnnotation, kEnd, kUnmeasuredEnd, kInstant, kMetric };

  Position position;
  int64_t value;
  uint32_t type;
  uint32_t thread;
  Kind kind;
  uint32_t index = 0;  // among the attributes

  bool operator<(const Step& other) const {
    return std::tie(position, kind, index) < std::tie(other.position, other.kind, other.index);
  }
};

struct MessageEnd {
  // The sender and the receiver are tasks, or threads where each has a rank.
  struct Channel {
    uint32_t communicator, sender, receiver, tag;
    auto operator<=>(const Channel&) const = default;
  };

  Channel channel{};
  Position posted{};
  bool is_cancellation = false;  // of the send with that channel and position
  bool is_send = false;
  bool is_flow = false;
  uint32_t thread = 0;
  uint32_t communicator = 0;  // the model's
  uint64_t begin = 0;         // when it was sent or awaited
  uint64_t end = 0;           // when it departed or was received
  uint64_t size = 0;
  int64_t tag = 0;

  bool operator<(const MessageEnd& other) const {
    return std::tie(channel, posted, other.is_cancellation) <
           std::tie(other.channel, other.posted, is_cancellation);
  }
};

class Records {
 public:
  Position next_position(uint64_t time) {
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
    return {time, ++last_order_};
  }

  void add(const Step& step) { steps_.add(step); }
  void add(const MessageEnd& end) { (end.is_send ? sends_ : receives_).add(end); }
  void add(const model::State& state) { states_.add({next_order(state.begin), state}); }
  // `end` is the position of the end of its call.
  void add(Position end, const model::Operation& operation, classic::Event call) {
    operations_.add({end, {operation, call}});
  }

  // Call once, before any replay. Pairs the messages, and returns how many ends have no partner.
  uint64_t finish();
  uint64_t message_count() const { return arrows_.size(); }
  // `earliest` becomes 0. The progress is in parts of `bytes`.
  model::Repairs replay(const model::Header& header, classic::Definitions& definitions, model::Sink& sink,
                        io::Progress& progress, uint64_t bytes) const;

  uint64_t earliest = UINT64_MAX;
  uint64_t latest = 0;

 private:
  static constexpr size_t kMemory = size_t{4} << 20;

  template <typename Record>
  struct Placed {
    Position position;
    Record record;
    bool operator<(const Placed& other) const { return position < other.position; }
  };
  struct OperationOfCall {
    model::Operation operation;
    classic::Event call;
  };

  Position next_order(uint64_t time) { return {time, ++last_order_}; }

  uint64_t last_order_ = 0;
  io::SpillSorter<Step> steps_{4 * kMemory};
  io::SpillSorter<MessageEnd> sends_{kMemory};
  io::SpillSorter<MessageEnd> receives_{kMemory};
  io::SpillSorter<Placed<model::State>> states_{kMemory};
  io::SpillSorter<Placed<model::Arrow>> arrows_{kMemory};
  io::SpillSorter<Placed<OperationOfCall>> operations_{kMemory};
};

}  // namespace extrae::readers::otf2
