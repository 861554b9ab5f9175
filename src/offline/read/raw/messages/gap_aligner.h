// MPI's ends pair in order, so those in a damaged block of a run file would shift every later arrow. Ends
// before a task's lost stretch are paired from the first, and those after it from the last one back.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "offline/read/raw/messages/end_queue.h"

namespace extrae::raw {

class GapAligner {
 public:
  using End = MessageMatcher::End;

  GapAligner(const io::SpillSorter<End>& sends, const io::SpillSorter<End>& receives,
             const MessageMatcher::LostTimes& lost, const MessageMatcher::Tasks& unfinished)
      : lost_(lost), unfinished_(unfinished) {
    if (!lost.empty()) ahead_.emplace(EndQueue(sends), EndQueue(receives));
  }

  // Call it with the first key of the two queues, before each end is taken. True if it may have dropped ends,
  // which it does once for a key.
  bool align(const MessageKey& key, EndQueue& sends, EndQueue& receives) {
    if (!ahead_) return false;
    if (key_ != key) {
      key_ = key;
      is_aligned_ = false;
      ends_ = {sends.popped() + ahead_->first.drop(key), receives.popped() + ahead_->second.drop(key)};
    }
    const auto sender = lost_.find({key.application, key.sender});
    const auto receiver = lost_.find({key.application, key.receiver});
    const auto has_reached = [&](auto lost, const EndQueue& ends) {
      return lost != lost_.end() && has_key(ends) && ends.front()->time >= lost->second.first;
    };
    if (is_aligned_ || !(has_reached(sender, sends) || has_reached(receiver, receives))) return false;
    is_aligned_ = true;
    const uint64_t before = sends.popped() + receives.popped();
    if (sender != lost_.end()) drop_until(sender->second.second, sends);
    if (receiver != lost_.end()) drop_until(receiver->second.second, receives);
    const uint64_t sent = ends_.first - sends.popped();
    const uint64_t received = ends_.second - receives.popped();
    const bool has_last = !unfinished_.contains({key.application, key.sender}) &&
                          !unfinished_.contains({key.application, key.receiver});
    const uint64_t pairs = has_last ? std::min(sent, received) : 0;
    sends.drop(key, sent - pairs);
    receives.drop(key, received - pairs);
    dropped_ += sends.popped() + receives.popped() - before;
    return true;
  }

  void report(io::Findings& findings) const {
    findings.warn_of("left out ", dropped_, "end", " of MPI messages that cannot be paired across damage");
  }

 private:
  bool has_key(const EndQueue& ends) const { return ends.front() != nullptr && ends.front()->key == key_; }

  void drop_until(uint64_t time, EndQueue& ends) const {
    while (has_key(ends) && ends.front()->time <= time) ends.pop(ends.left());
  }

  const MessageMatcher::LostTimes& lost_;
  const MessageMatcher::Tasks& unfinished_;
  std::optional<std::pair<EndQueue, EndQueue>> ahead_;  // they count a key's sends and receives
  std::optional<MessageKey> key_;
  std::pair<uint64_t, uint64_t> ends_;  // what popped() will be after the key's sends, and its receives
  bool is_aligned_ = false;
  uint64_t dropped_ = 0;
};

}  // namespace extrae::raw
