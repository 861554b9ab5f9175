// Finds what was open at the start of a stretch although its beginning has been overwritten, by the ends and
// attributes that come later.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "offline/read/raw/cut/saved_record.h"
#include "offline/read/raw/cut/sides.h"
#include "offline/read/raw/replay/region_stack.h"

namespace extrae::raw {

class LostBeginnings {
 public:
  struct Call {
    uint32_t region;
    uint32_t call;  // 0 if it is not known
    uint32_t row;
    uint32_t communicator = 0;  // of a collective
  };

  struct Thread {
    bool lacks_start = false;
    RegionStack open;
    uint64_t open_states = 0;
    std::vector<Call> lost_calls;  // from the innermost
    uint64_t lost_states = 0;
    uint32_t communicator = 0;  // of the lost call that it is in
  };

  explicit LostBeginnings(uint64_t complete_from) : complete_from_(complete_from) {}

  // Takes every record, and those of shared timelines in order of time. `earlier` is the thread's context
  // before it.
  void add(Thread& thread, const format::ThreadContext& earlier, const Place& place, const Record& record,
           Side side);

  // Whether another thread's missing records may have ended or replaced what this one began.
  bool is_doubtful(const SharedTimeline& timeline, const SavedRecord& record) const;
  // The calls of shared timelines, from the innermost.
  std::map<SharedTimeline, std::vector<Call>> take_shared_calls();

 private:
  void add_to_shared(const SharedTimeline& timeline, const Record& record, Side side);
  void add_to_span(uint64_t span, const Record& record, Side side);
  static void count_states(Thread& thread, const Record& record, bool shows_loss);
  static bool leave(RegionStack& open, const Record& record);

  uint64_t complete_from_;
  std::map<SharedTimeline, RegionStack> open_;
  std::map<SharedTimeline, std::vector<Call>> lost_calls_;
  // Before `complete_from`, when each virtual thread last left a thread.
  std::map<uint64_t, uint64_t> suspended_at_;
  // Those that began after `complete_from` or ended before the stretch, and so were not open all along.
  std::vector<uint64_t> known_spans_;
  std::vector<std::pair<uint64_t, uint32_t>>
      used_spans_;  // in the stretch or later, with the call if it is known
};

}  // namespace extrae::raw
