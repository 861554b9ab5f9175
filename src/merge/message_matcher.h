// Pairs sends with receives: equal keys, first in, first out. Sorting both sides by key does that in bounded
// memory, however many messages are in flight.
#pragma once

#include <compare>
#include <cstdint>
#include <tuple>

#include "io/findings.h"
#include "io/spill_sorter.h"
#include "merge/lanes.h"

namespace extrae::merge {

struct MessageKey {
  uint32_t application;
  uint32_t communicator;
  uint32_t sender;
  uint32_t receiver;
  uint64_t id;
  uint64_t tag;
  auto operator<=>(const MessageKey&) const = default;
};

struct MatchedMessage {
  uint64_t sent;
  uint64_t order;     // keeps messages of one instant as they were made
  uint64_t received;  // as recorded, which may be before it was sent
  uint64_t size;
  LanePair sender;
  LanePair receiver;
  uint32_t tag;
  bool is_flow;
  friend bool operator<(const MatchedMessage& left, const MatchedMessage& right) {
    return std::tie(left.sent, left.order) < std::tie(right.sent, right.order);
  }
};

class MessageMatcher {
 public:
  explicit MessageMatcher(size_t sort_memory) : sends_(sort_memory), receives_(sort_memory) {}

  void add(bool is_send, const MessageKey& key, uint64_t time, uint64_t size, LanePair lanes) {
    (is_send ? sends_ : receives_).add({key, time, next_order_++, size, lanes});
  }

  // Reports ends without a partner.
  void match(io::SpillSorter<MatchedMessage>& messages, io::Findings& findings) &&;

 private:
  struct End {
    MessageKey key;
    uint64_t time;
    uint64_t order;
    uint64_t size;
    LanePair lanes;
    friend bool operator<(const End& left, const End& right) {
      return std::tie(left.key, left.time, left.order) < std::tie(right.key, right.time, right.order);
    }
  };

  io::SpillSorter<End> sends_;
  io::SpillSorter<End> receives_;
  uint64_t next_order_ = 0;
};

}  // namespace extrae::merge
