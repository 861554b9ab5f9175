#include "merge/message_matcher.h"

#include <fmt/format.h>

namespace extrae::merge {
namespace {

class Unmatched {
 public:
  void add(const MessageKey& key) {
    if (count_++ == 0) example_ = key;
  }

  void report(const std::string& kind, std::string_view lacking, io::Findings& findings) const {
    if (count_ == 0) return;
    findings.warn(
        fmt::format("left out {} with no matching {}, such as from task {} to task {} with tag {} and id {}",
                    io::counted(count_, kind), lacking, example_.sender, example_.receiver, example_.tag,
                    static_cast<int64_t>(example_.id)));
  }

 private:
  uint64_t count_ = 0;
  MessageKey example_{};
};

}  // namespace

void MessageMatcher::match(io::SpillSorter<MatchedMessage>& messages, io::Findings& findings) && {
  sends_.finish();
  receives_.finish();
  io::SpillSorter<End>::Reader sends(sends_);
  io::SpillSorter<End>::Reader receives(receives_);
  Unmatched lone_sends;
  Unmatched lone_receives;
  uint64_t early = 0;
  uint64_t largest_shift = 0;
  while (sends.peek() != nullptr || receives.peek() != nullptr) {
    const End* send = sends.peek();
    const End* receive = receives.peek();
    if (send != nullptr && (receive == nullptr || send->key < receive->key)) {
      lone_sends.add(send->key);
      sends.pop();
    } else if (send == nullptr || receive->key < send->key) {
      lone_receives.add(receive->key);
      receives.pop();
    } else {
      const uint64_t received = std::max(send->time, receive->time);
      early += received != receive->time ? 1 : 0;
      largest_shift = std::max(largest_shift, received - receive->time);
      messages.add(
          {send->time, send->order, received, receive->size, send->lanes, receive->lanes, send->key.tag});
      sends.pop();
      receives.pop();
    }
  }
  messages.finish();
  lone_sends.report("send", "receive", findings);
  lone_receives.report("receive", "send", findings);
  if (early > 0) {
    findings.warn(
        fmt::format("moved the arrival of {} to the time of sending, by at most {} ns; record a send "
                    "before the data leaves and a receive after it has come",
                    io::counted(early, "message"), largest_shift));
  }
}

}  // namespace extrae::merge
