#include "offline/read/raw/messages/wildcard_receives.h"

#include <algorithm>
#include <list>
#include <map>
#include <set>
#include <tuple>

#include "offline/read/raw/messages/end_queue.h"

namespace extrae::raw {
namespace {

using End = MessageMatcher::End;

bool fits(const MessageKey& wanted, const MessageKey& sent) {
  return (wanted.sender == format::kAnyTask || wanted.sender == sent.sender) &&
         (wanted.tag == format::kAnyTag || wanted.tag == sent.tag) && sent.id == 0;
}

// The messages to one rank in one communicator.
class Receiver {
 public:
  void add_sends(const End& send, uint64_t count) {
    SendQueue& queue = queues_[send.key];
    queue.sends.push_back({send.time, send.order, count});
    queue.spare += count;
  }

  // Unless it has a wildcard, call it after all sends have been added.
  void add_receives(const End& receive) {
    receives_.push_back(receive);
    const auto queue = queues_.find(receive.key);
    if (queue != queues_.end()) queue->second.spare -= std::min(queue->second.spare, count_of(receive));
  }

  // Adds the wildcards to `resolved`, with the keys that they took.
  void resolve(io::SpillSorter<End>& resolved) && {
    for (const auto& [key, queue] : queues_) add_candidate(key, queue);
    std::ranges::sort(receives_, {}, [](const End& end) { return std::tie(end.posted, end.order); });
    for (const End& receive : receives_) {
      if (has_wildcard(receive.key)) {
        resolve_wildcard(receive, resolved);
      } else {
        take(receive.key, count_of(receive), false);
      }
    }
  }

 private:
  struct Sends {
    uint64_t time;
    uint64_t order;
    uint64_t count;
  };
  // The sends of one key that are not taken yet.
  struct SendQueue {
    std::list<Sends> sends;
    uint64_t spare = 0;  // how many of them no known receive will take
  };
  using Candidate = std::tuple<uint64_t, uint64_t, MessageKey>;  // the time and order of a queue's next send

  static uint64_t count_of(const End& end) { return std::max<uint64_t>(end.skipped, 1); }

  void add_candidate(const MessageKey& key, const SendQueue& queue) {
    if (queue.spare > 0 && !queue.sends.empty())
      candidates_.emplace(queue.sends.front().time, queue.sends.front().order, key);
  }

  void take(const MessageKey& key, uint64_t count, bool is_spare) {
    const auto found = queues_.find(key);
    if (found == queues_.end() || found->second.sends.empty()) return;
    auto& [sends, spare] = found->second;
    candidates_.erase({sends.front().time, sends.front().order, key});
    if (is_spare) spare -= count;
    while (count > 0 && !sends.empty()) {
      const uint64_t taken = std::min(count, sends.front().count);
      count -= taken;
      sends.front().count -= taken;
      if (sends.front().count == 0) sends.pop_front();
    }
    add_candidate(key, found->second);
  }

  void resolve_wildcard(const End& wildcard, io::SpillSorter<End>& resolved) {
    for (uint64_t left = count_of(wildcard); left > 0;) {
      const auto found = std::ranges::find_if(
          candidates_, [&](const Candidate& each) { return fits(wildcard.key, std::get<MessageKey>(each)); });
      if (found == candidates_.end()) {
        resolved.add(wildcard);
        return;
      }
      End end = wildcard;
      end.key = std::get<MessageKey>(*found);
      const SendQueue& queue = queues_.at(end.key);
      const uint64_t count = std::min({left, queue.spare, queue.sends.front().count});
      if (end.skipped != 0) end.skipped = count;
      resolved.add(end);
      take(end.key, count, true);
      left -= count;
    }
  }

  std::map<MessageKey, SendQueue> queues_;
  std::vector<End> receives_;
  std::set<Candidate> candidates_;
};

auto receiver_of(const End& end) {
  return std::tuple(end.key.application, end.key.communicator, end.key.receiver);
}

}  // namespace

io::SpillSorter<End> resolve_wildcards(const io::SpillSorter<End>& sends,
                                       const io::SpillSorter<End>& receives, std::span<const End> wildcards,
                                       size_t sort_memory) {
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, Receiver> receivers;
  for (const End& wildcard : wildcards) receivers[receiver_of(wildcard)].add_receives(wildcard);
  for (EndQueue queue(sends); queue.front() != nullptr; queue.pop(queue.left())) {
    const auto receiver = receivers.find(receiver_of(*queue.front()));
    if (receiver != receivers.end()) receiver->second.add_sends(*queue.front(), queue.left());
  }
  io::SpillSorter<End> resolved(sort_memory);
  for (io::SpillSorter<End>::Reader reader(receives); reader.peek() != nullptr; reader.pop()) {
    const auto receiver = receivers.find(receiver_of(*reader.peek()));
    if (receiver != receivers.end()) receiver->second.add_receives(*reader.peek());
    resolved.add(*reader.peek());
  }
  for (auto& [rank, receiver] : receivers) std::move(receiver).resolve(resolved);
  resolved.finish();
  return resolved;
}

}  // namespace extrae::raw
