// Pairs sends with receives: equal keys, first in, first out. Sorting both sides by key does that in bounded
// memory, however many messages are in flight.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "offline/io/findings.h"
#include "offline/io/spill_sorter.h"
#include "offline/read/raw/rows/timelines.h"

namespace extrae::raw {

// In a key, MPI's communicators are numbered from here, between the user's and the flows'.
inline constexpr uint32_t kFirstMpiCommunicator = 1;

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
  uint64_t departed;  // between the sending and the arrival
  uint64_t order;     // keeps messages of one instant as they were made
  uint64_t received;  // as recorded, which may be before it was sent
  uint64_t awaited;
  uint64_t size;
  TimelinePair sender;
  TimelinePair receiver;
  uint32_t tag;
  uint32_t communicator;  // as in the key
  friend bool operator<(const MatchedMessage& left, const MatchedMessage& right) {
    return std::tie(left.departed, left.order) < std::tie(right.departed, right.order);
  }
};

class MessageMatcher {
 public:
  struct End {
    MessageKey key;
    uint64_t posted;  // orders the ends of one key
    uint64_t time;
    uint64_t other_time;  // when a send departed, or since when a receive was awaited
    uint64_t size;
    TimelinePair timelines;
    // These two are the matcher's own.
    uint64_t order = 0;
    uint64_t skipped = 0;  // if it is not 0, this stands for that many ends that were not recorded
    friend bool operator<(const End& left, const End& right) {
      return std::tie(left.key, left.posted, left.order) < std::tie(right.key, right.posted, right.order);
    }
  };

  using Tasks = std::set<std::pair<uint32_t, uint32_t>>;  // by application and address
  // By task, from the beginning of its first lost stretch to the end of its last.
  using LostTimes = std::map<Tasks::value_type, std::pair<uint64_t, uint64_t>>;

  explicit MessageMatcher(size_t sort_memory)
      : sort_memory_(sort_memory), sends_(sort_memory), receives_(sort_memory) {}

  void add(bool is_send, End end);
  // Ends that were not recorded take their partners, which get no arrow. A negative count takes back sends
  // with this key and posting, whether they are added before or after.
  void skip(bool is_send, End end, int64_t count);

  // The task's first ends were overwritten, so its MPI messages are paired from the last one back.
  void note_overwritten(uint32_t application, uint32_t address) {
    overwritten_.emplace(application, address);
  }
  // Takes note of the ends that the task's file lacks, at its start or at its end.
  void note_recording(uint32_t application, uint32_t address, const FileIndex& index);
  // Any of its ends between the two times may be missing.
  void note_lost(uint32_t application, uint32_t address, uint64_t begin, uint64_t end);

  // Reports ends without a partner.
  void match(io::SpillSorter<MatchedMessage>& messages, io::Findings& findings) &&;

 private:
  size_t sort_memory_;
  io::SpillSorter<End> sends_;
  io::SpillSorter<End> receives_;
  std::vector<End> wildcards_;
  uint64_t last_order_ = 0;
  Tasks overwritten_;
  Tasks unfinished_;  // their last ends may have no partners
  Tasks ending_early_;
  bool is_cut_ = false;
  LostTimes lost_;
};

}  // namespace extrae::raw
