#include "offline/read/raw/messages/message_matcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "offline/read/raw/messages/end_queue.h"
#include "offline/read/raw/messages/gap_aligner.h"
#include "offline/read/raw/messages/wildcard_receives.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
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
  if (key.sender == format::kAnyTask && !is_of_mpi(key)) return !tasks.empty();
  return tasks.contains({key.application, key.sender}) || tasks.contains({key.application, key.receiver});
}

// Where the first ends of a key were overwritten, both sides still end with the same message.
class TailAligner {
 public:
  TailAligner(const io::SpillSorter<End>& sends, const io::SpillSorter<End>& receives,
              const MessageMatcher::Tasks& overwritten, const MessageMatcher::Tasks& unfinished,
              const MessageMatcher::Tasks& ending_early)
      : overwritten_(overwritten), unfinished_(unfinished), ending_early_(ending_early) {
    if (!overwritten.empty()) ahead_.emplace(EndQueue(sends), EndQueue(receives));
  }

  // Call it with the first key of the two queues. True if it may have dropped ends, which it does once for a
  // key.
  bool align(const MessageKey& key, EndQueue& sends, EndQueue& receives) {
    if (!ahead_ || aligned_ == key || key.communicator == format::kFlowCommunicator ||
        !involves(overwritten_, key))
      return false;
    aligned_ = key;
    const uint64_t sent = ahead_->first.drop(key);
    const uint64_t received = ahead_->second.drop(key);
    // A cut counts only MPI's ends after its stretch. The program's own ids seldom come twice.
    const bool has_last = !involves(unfinished_, key) && (is_of_mpi(key) || !involves(ending_early_, key));
    const bool is_unique =
        !is_of_mpi(key) && sent == 1 && received == 1 && sends.front()->time <= receives.front()->time;
    const uint64_t pairs = has_last || is_unique ? std::min(sent, received) : 0;
    sends.drop(key, sent - pairs);
    receives.drop(key, received - pairs);
    unpaired_ += std::min(sent, received) - pairs;
    return true;
  }

  void report(io::Findings& findings) const {
    findings.note_of("drew no arrow for ", unpaired_, "message",
                     " whose ends cannot be paired, since the first ones were overwritten and a process has "
                     "not reached its last");
  }

 private:
  const MessageMatcher::Tasks& overwritten_;
  const MessageMatcher::Tasks& unfinished_;
  const MessageMatcher::Tasks& ending_early_;
  std::optional<std::pair<EndQueue, EndQueue>> ahead_;  // they count a key's sends and receives
  std::optional<MessageKey> aligned_;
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
          send.timelines,
          receive.timelines,
          static_cast<uint32_t>(send.key.tag),
          send.key.communicator};
}

// Takes ends from the front of the queues, and counts those that give no arrow or a doubtful one.
class Pairing {
 public:
  void pair(EndQueue& sends, EndQueue& receives, io::SpillSorter<MatchedMessage>& messages) {
    const End& send = *sends.front();
    const End& receive = *receives.front();
    if (send.skipped == 0 && receive.skipped == 0) {
      const MatchedMessage message = message_of(send, receive);
      unequal_ += is_of_mpi(send.key) && send.size != message.size ? 1 : 0;
      messages.add(message);
    } else if (send.skipped == 0 || receive.skipped == 0) {
      ++half_recorded_;
    }
    const uint64_t count = std::min(sends.left(), receives.left());
    sends.pop(count);
    receives.pop(count);
  }

  void leave_out(bool is_send, EndQueue& ends) {
    if (ends.front()->skipped == 0) (is_send ? lone_sends_ : lone_receives_).add(ends.front()->key);
    ends.pop(ends.left());
  }

  // In a stretch of a run, the other end may lie outside.
  void report(bool is_cut, io::Findings& findings) const {
    if (!is_cut) lone_sends_.report("send", "receive", findings);
    if (!is_cut) lone_receives_.report("receive", "send", findings);
    findings.warn_of("drew ", unequal_, "MPI message",
                     " whose two ends differ in size; unless the receives were truncated, the trace lacks an "
                     "earlier end with the same ranks and tag, and these arrows are shifted");
    if (is_cut) return;
    findings.note_of("drew no arrow for ", half_recorded_, "MPI message",
                     " of which only one end was recorded, as across a pause");
    findings.note_of("drew no arrow for ", lone_sends_.flows(), "flow",
                     " that never ended, as when work is cancelled");
    findings.warn_of("left out ", lone_receives_.flows(), "end",
                     " of flows that had already ended, or that began before the recording");
  }

 private:
  Unmatched lone_sends_;
  Unmatched lone_receives_;
  uint64_t unequal_ = 0;
  uint64_t half_recorded_ = 0;
};

}  // namespace

void MessageMatcher::note_recording(uint32_t application, uint32_t address, const FileIndex& index) {
  if (index.kept.complete_from > 0) overwritten_.emplace(application, address);
  if (!has_ended_in_order(index.file)) unfinished_.emplace(application, address);
  if (ends_early(index)) ending_early_.emplace(application, address);
  is_cut_ = is_cut_ || is_cut(index);
}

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

void MessageMatcher::note_lost(uint32_t application, uint32_t address, uint64_t begin, uint64_t end) {
  auto& times = lost_.try_emplace({application, address}, begin, end).first->second;
  times = {std::min(times.first, begin), std::max(times.second, end)};
}

void MessageMatcher::match(io::SpillSorter<MatchedMessage>& messages, io::Findings& findings) && {
  sends_.finish();
  receives_.finish();
  if (!wildcards_.empty()) receives_ = resolve_wildcards(sends_, receives_, wildcards_, sort_memory_);
  EndQueue sends(sends_);
  EndQueue receives(receives_);
  TailAligner aligner(sends_, receives_, overwritten_, unfinished_, ending_early_);
  GapAligner gap_aligner(sends_, receives_, lost_, unfinished_);
  Pairing pairing;
  while (sends.front() != nullptr || receives.front() != nullptr) {
    const bool is_send_first = receives.front() == nullptr ||
                               (sends.front() != nullptr && sends.front()->key < receives.front()->key);
    const MessageKey key = (is_send_first ? sends : receives).front()->key;
    if (is_of_mpi(key) && gap_aligner.align(key, sends, receives)) continue;
    if (aligner.align(key, sends, receives)) continue;
    if (!is_send_first && sends.front() != nullptr && sends.front()->key == key) {
      pairing.pair(sends, receives, messages);
    } else {
      pairing.leave_out(is_send_first, is_send_first ? sends : receives);
    }
  }
  messages.finish();
  pairing.report(is_cut_, findings);
  aligner.report(findings);
  gap_aligner.report(findings);
}

}  // namespace extrae::raw
