// Messages and collectives are paired by counting. So a cut says how many it has left out, and the rest keep
// their partners.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "offline/read/raw/cut/saved_record.h"
#include "offline/read/raw/cut/sides.h"

namespace extrae::raw {

// The tags and ids of the program's own messages that have an end in the stretch, in any process.
using UsedMessageKeys = std::set<std::pair<uint32_t, uint64_t>>;

class EdgeMessages {
 public:
  EdgeMessages(const Edges& edges, UsedMessageKeys& used_keys) : edges_(edges), used_keys_(used_keys) {}

  static constexpr bool concerns(format::Tag tag) {
    using format::Tag;
    return tag == Tag::kSend || tag == Tag::kReceive || tag == Tag::kSkippedEnds || tag == Tag::kCollective ||
           tag == Tag::kSkippedCollectives;
  }
  // A record in the stretch that takes back a send from before it, and so goes with that.
  static bool withdraws_early_send(const Edges& edges, const Record& record);

  void note_kept(const Record& record);
  void leave_out(const Record& record, Side side);

  // Call it once all processes have been read.
  std::vector<SavedRecord> records() const;

 private:
  // The partner, the tag, the posting or the id, the communicator, the channel, and whether they are sends.
  using Key = std::tuple<uint32_t, uint32_t, uint64_t, uint32_t, uint32_t, uint32_t>;

  void leave_out_collectives(const Record& record, Side side);

  const Edges& edges_;
  UsedMessageKeys& used_keys_;
  std::map<Key, uint64_t> ends_;  // negative counts wrap around
  // By communicator, operation and whether they are after the stretch.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint64_t> collectives_;
};

}  // namespace extrae::raw
