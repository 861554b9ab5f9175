// Takes the records before a stretch, and keeps those of what is open or current when it begins. So calls and
// spans that have ended go with their attributes, and so do marks, samples, increases and replaced values.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "offline/read/raw/cut/open_records.h"

namespace extrae::raw {

struct ThinnedThread {
  OpenRecords own;
  std::vector<SavedRecord> states;
  std::optional<SavedRecord> tracing;
  std::optional<SavedRecord> cpu_reading;
  bool has_ended = false;

  // Details that come at the time of an end or an instant are of that.
  std::optional<uint64_t> ended_at;
  uint64_t latest_slices = 0;  // the key of the values in which it last began a slice
};

class Thinner {
 public:
  explicit Thinner(const ValueKinds& kinds) : kinds_(kinds) {}

  // `place` is the one after the record. Records of shared timelines must come in order of time.
  void add(ThinnedThread& thread, const Place& place, const Record& record);
  // Where records of its stream are missing, a merge ends what the thread has open.
  static void pass_gap(ThinnedThread& thread);

  std::map<SharedTimeline, OpenRecords>& shared() { return shared_; }

 private:
  struct Item {
    ThinnedThread& thread;
    const Place& place;
    const Record& record;  // as its timeline sees it
    const Record& whole;
  };

  SavedRecord save(const Item& item) const { return {item.place, item.whole, order_}; }
  void add_to_track(ThinnedThread& thread, const Place& place, const Record& record);
  void add_to_thread(const Item& item);
  void add_to(OpenRecords& calls, OpenRecords& values, const Item& item);
  void add_attribute(OpenRecords& calls, const Item& item);
  void add_value(OpenRecords& calls, OpenRecords& values, const Item& item, uint64_t key, bool is_zero);
  void add_detail(OpenRecords& calls, OpenRecords& values, const Item& item, uint64_t key);

  const ValueKinds& kinds_;
  uint64_t order_ = 0;
  std::map<SharedTimeline, OpenRecords> shared_;
  std::unordered_map<uint32_t, ValueKind> known_kinds_;
};

}  // namespace extrae::raw
