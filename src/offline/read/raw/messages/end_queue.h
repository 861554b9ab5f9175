// The sends or the receives in the order of pairing, without those that were taken back.
#pragma once

#include <algorithm>

#include "offline/read/raw/messages/message_matcher.h"

namespace extrae::raw {

class EndQueue {
 public:
  using End = MessageMatcher::End;

  // As an end's order, it sorts a withdrawal just before its sends.
  static constexpr uint64_t kWithdrawal = 0;

  explicit EndQueue(const io::SpillSorter<End>& ends) : reader_(ends) { advance(); }

  // Null at the end.
  const End* front() const { return left_ > 0 ? &front_ : nullptr; }
  // How many ends the front still stands for.
  uint64_t left() const { return left_; }

  uint64_t popped() const { return popped_; }

  void pop(uint64_t count) {
    popped_ += count;
    left_ -= count;
    advance();
  }

  // Drops the ends before this key, and then up to `most` that have it. Returns how many of those it dropped.
  uint64_t drop(const MessageKey& key, uint64_t most = UINT64_MAX) {
    while (left_ > 0 && front_.key < key) pop(left_);
    uint64_t dropped = 0;
    while (left_ > 0 && front_.key == key && dropped < most) {
      const uint64_t count = std::min(left_, most - dropped);
      dropped += count;
      pop(count);
    }
    return dropped;
  }

 private:
  void advance() {
    for (; left_ == 0 && reader_.peek() != nullptr; reader_.pop()) {
      const End& next = *reader_.peek();
      if (owed_ > 0 && (next.key != front_.key || next.posted != front_.posted)) owed_ = 0;
      front_ = next;
      const uint64_t count = std::max<uint64_t>(next.skipped, 1);
      if (next.order == kWithdrawal) {
        owed_ += count;
      } else {
        left_ = count - std::min(count, owed_);
        owed_ -= count - left_;
      }
    }
  }

  io::SpillSorter<End>::Reader reader_;
  End front_{};
  uint64_t left_ = 0;
  uint64_t owed_ = 0;
  uint64_t popped_ = 0;
};

}  // namespace extrae::raw
