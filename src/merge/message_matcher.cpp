#include "merge/message_matcher.h"

#include <fmt/format.h>

#include <algorithm>

#include "format/payloads.h"

namespace extrae::merge {
namespace {

bool is_of_mpi(const MessageKey& key) {
  return key.communicator >= kFirstMpiCommunicator && key.communicator != format::kFlowCommunicator;
}

class Unmatched {
 public:
  void add(const MessageKey& key) {
    if (key.communicator == format::kFlowCommunicator) {
      ++flows_;
    } else if (count_++ == 0) {
      example_ = key;
    }
  }

  uint64_t flows() const { return flows_; }

  void report(const std::string& kind, std::string_view lacking, io::Findings& findings) const {
    if (count_ == 0) return;
    const std::string tasks =
        example_.sender == format::kAnyTask
            ? "one for any task"
            : fmt::format("from task {} to task {}", example_.sender, example_.receiver);
    const std::string rest = example_.communicator == format::kUserCommunicator
                                 ? fmt::format("and id {}", static_cast<int64_t>(example_.id))
                                 : "in MPI";
    findings.warn(fmt::format("left out {} with no matching {}, such as {} with tag {} {}",
                              io::counted(count_, kind), lacking, tasks, example_.tag, rest));
  }

 private:
  uint64_t count_ = 0;
  uint64_t flows_ = 0;
  MessageKey example_{};
};

}  // namespace

void MessageMatcher::skip_withdrawn(io::SpillSorter<End>::Reader& sends) {
  while (sends.peek() != nullptr && sends.peek()->order == kWithdrawal) {
    const End first = *sends.peek();
    int64_t owed = 0;
    do {
      owed += sends.peek()->order == kWithdrawal ? 1 : -1;
      sends.pop();
    } while (owed > 0 && sends.peek() != nullptr && sends.peek()->key == first.key &&
             sends.peek()->posted == first.posted);
  }
}

void MessageMatcher::match(io::SpillSorter<MatchedMessage>& messages, io::Findings& findings) && {
  sends_.finish();
  receives_.finish();
  io::SpillSorter<End>::Reader sends(sends_);
  io::SpillSorter<End>::Reader receives(receives_);
  Unmatched lone_sends;
  Unmatched lone_receives;
  uint64_t unequal = 0;
  for (skip_withdrawn(sends); sends.peek() != nullptr || receives.peek() != nullptr; skip_withdrawn(sends)) {
    const End* send = sends.peek();
    const End* receive = receives.peek();
    if (send != nullptr && (receive == nullptr || send->key < receive->key)) {
      lone_sends.add(send->key);
      sends.pop();
    } else if (send == nullptr || receive->key < send->key) {
      lone_receives.add(receive->key);
      receives.pop();
    } else {
      unequal += is_of_mpi(send->key) && send->size != receive->size ? 1 : 0;
      // A send call may return after the receiver has the data.
      const uint64_t departed = std::max(send->time, std::min(send->other_time, receive->time));
      messages.add({send->time, departed, send->order, receive->time, receive->other_time, receive->size,
                    send->lanes, receive->lanes, static_cast<uint32_t>(send->key.tag),
                    send->key.communicator});
      sends.pop();
      receives.pop();
    }
  }
  messages.finish();
  lone_sends.report("send", "receive", findings);
  lone_receives.report("receive", "send", findings);
  if (unequal > 0) {
    findings.warn(
        "drew " + io::counted(unequal, "MPI message") +
        " whose two ends differ in size; unless the receives were truncated, a message was in flight "
        "when recording was switched, and later arrows with its ranks and tag are shifted");
  }
  if (lone_sends.flows() > 0) {
    findings.note("drew no arrow for " + io::counted(lone_sends.flows(), "flow") +
                  " that never ended, as when work is cancelled");
  }
  if (lone_receives.flows() > 0) {
    findings.warn("left out " + io::counted(lone_receives.flows(), "end") +
                  " of flows that had already ended, or that began before the recording");
  }
}

}  // namespace extrae::merge
