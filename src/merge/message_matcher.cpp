#include "merge/message_matcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "format/payloads.h"
#include "merge/end_queue.h"
#include "merge/wildcard_receives.h"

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

using End = MessageMatcher::End;

// A damaged count must not make a sum overflow.
constexpr int64_t kMostSkipped = int64_t{1} << 40;

bool involves(const MessageMatcher::Tasks& tasks, const MessageKey& key) {
  return tasks.contains({key.application, key.sender}) || tasks.contains({key.application, key.receiver});
}

// Where a circular buffer took the first ends of a key, both sides still end with the same message.
class TailAligner {
 public:
  TailAligner(const io::SpillSorter<End>& sends, const io::SpillSorter<End>& receives)
      : sends_ahead_(sends), receives_ahead_(receives) {}

  // Call it with ascending keys. Only the first call for a key has an effect.
  void align(const MessageKey& key, bool has_common_end, EndQueue& sends, EndQueue& receives) {
    const uint64_t sent = sends_ahead_.drop(key);
    const uint64_t received = receives_ahead_.drop(key);
    const uint64_t pairs = has_common_end ? std::min(sent, received) : 0;
    sends.drop(key, sent - pairs);
    receives.drop(key, received - pairs);
    if (!has_common_end) unpaired_ += std::min(sent, received);
  }

  uint64_t unpaired() const { return unpaired_; }

 private:
  EndQueue sends_ahead_;
  EndQueue receives_ahead_;
  uint64_t unpaired_ = 0;
};

MatchedMessage message_of(const End& send, const End& receive) {
  // A send call may return after the receiver has the data.
  const uint64_t departed = std::max(send.time, std::min(send.other_time, receive.time));
  const uint64_t size =
      is_of_mpi(send.key) && receive.size == format::kUnknownSize ? send.size : receive.size;
  return {send.time,
          departed,
          send.order,
          receive.time,
          receive.other_time,
          size,
          send.lanes,
          receive.lanes,
          static_cast<uint32_t>(send.key.tag),
          send.key.communicator};
}

}  // namespace

void MessageMatcher::add(bool is_send, End end) {
  end.order = ++last_order_;
  if (!is_send && is_of_mpi(end.key) && has_wildcard(end.key)) {
    wildcards_.push_back(end);
  } else {
    (is_send ? sends_ : receives_).add(end);
  }
}

void MessageMatcher::skip(bool is_send, End end, int64_t count) {
  end.skipped = std::abs(std::clamp(count, -kMostSkipped, kMostSkipped));
  if (count > 0) {
    add(is_send, end);
  } else if (count < 0 && is_send) {
    end.order = EndQueue::kWithdrawal;
    sends_.add(end);
  }
}

void MessageMatcher::match(io::SpillSorter<MatchedMessage>& messages, io::Findings& findings) && {
  sends_.finish();
  receives_.finish();
  if (!wildcards_.empty()) receives_ = resolve_wildcards(sends_, receives_, wildcards_, sort_memory_);
  EndQueue sends(sends_);
  EndQueue receives(receives_);
  std::optional<TailAligner> aligner;
  if (!overwritten_.empty()) aligner.emplace(sends_, receives_);
  std::optional<MessageKey> aligned;
  Unmatched lone_sends;
  Unmatched lone_receives;
  uint64_t unequal = 0;
  uint64_t half_recorded = 0;
  while (sends.front() != nullptr || receives.front() != nullptr) {
    const End* send = sends.front();
    const End* receive = receives.front();
    const bool is_send_first = send != nullptr && (receive == nullptr || send->key < receive->key);
    const End& first = is_send_first ? *send : *receive;
    if (aligner && aligned != first.key && is_of_mpi(first.key) && involves(overwritten_, first.key)) {
      aligned = first.key;
      aligner->align(*aligned, !involves(unfinished_, *aligned), sends, receives);
    } else if (send == nullptr || receive == nullptr || send->key != receive->key) {
      if (first.skipped == 0) (is_send_first ? lone_sends : lone_receives).add(first.key);
      EndQueue& queue = is_send_first ? sends : receives;
      queue.pop(queue.left());
    } else {
      if (send->skipped == 0 && receive->skipped == 0) {
        const MatchedMessage message = message_of(*send, *receive);
        unequal += is_of_mpi(send->key) && send->size != message.size ? 1 : 0;
        messages.add(message);
      } else if (send->skipped == 0 || receive->skipped == 0) {
        ++half_recorded;
      }
      const uint64_t count = std::min(sends.left(), receives.left());
      sends.pop(count);
      receives.pop(count);
    }
  }
  messages.finish();
  lone_sends.report("send", "receive", findings);
  lone_receives.report("receive", "send", findings);
  if (unequal > 0) {
    findings.warn("drew " + io::counted(unequal, "MPI message") +
                  " whose two ends differ in size; unless the receives were truncated, the trace lacks an "
                  "earlier end with the same ranks and tag, and these arrows are shifted");
  }
  if (half_recorded > 0) {
    findings.note("drew no arrow for " + io::counted(half_recorded, "MPI message") +
                  " of which only one end was recorded, as across a pause");
  }
  if (aligner && aligner->unpaired() > 0) {
    findings.warn("left out " + io::counted(aligner->unpaired(), "MPI message") +
                  " whose ends cannot be paired: a circular buffer lost the first ones, and a rank died "
                  "before the last");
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
