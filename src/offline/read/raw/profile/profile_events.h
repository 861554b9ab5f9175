// A folded table in the trace's terms: nanoseconds for ticks, rows for threads, and events for regions,
// addresses and texts. Asking for an event also gives it its labels.
#pragma once

#include <functional>

#include "offline/model/totals.h"
#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/profile/refold.h"

namespace extrae::raw {

inline constexpr uint32_t kNoThread = UINT32_MAX;

struct PartContext {
  const Source& source;
  uint64_t end_ticks;
  double ns_per_tick;
  std::function<uint32_t(const format::Total& row)> thread_of;
};

// Whether the total stands for all of its kind that found no room.
inline bool is_other(const format::Total& total) { return total.key.detail == format::kOtherDetail; }

class ProfileEvents {
 public:
  struct Total : format::Total {
    uint32_t thread = kNoThread;
    double ns_per_tick = 1;

    uint64_t ns(uint64_t ticks) const;
    model::Durations durations() const { return {count, ns(sum), ns(std::min(min, max)), ns(max)}; }
  };

  ProfileEvents(const FoldedTable& table, const PartContext& context, Definitions& definitions);

  // Indexes count from 1.
  uint32_t end() const { return table_.totals.end(); }
  Total total(uint32_t index) const;
  std::span<const format::BucketCount> buckets() const { return table_.totals.buckets().all(); }
  // What it counts; for a site, each caller and its line, from the nearest. An event of type 0 stands for
  // those that found no room. Valid until the next call.
  std::span<const classic::Event> of(const Total& total);
  uint64_t time_at(uint64_t ticks) const { return time_of(context_.source, ticks); }

 private:
  classic::Event event_of(const format::TotalKey& key);
  std::span<const classic::Event> events_at(uint32_t type, uint32_t level, uint64_t address);
  std::span<const classic::Event> callers_of(const Total& site);

  const FoldedTable& table_;
  const PartContext& context_;
  Definitions& definitions_;
  std::unordered_map<uint64_t, std::string_view> texts_;
  std::vector<std::pair<uint32_t, double>>
      rows_;  // by total: the thread and rate of the row that it is under
  std::vector<classic::Event> events_;
};

}  // namespace extrae::raw
