// Passes on the events that a plan keeps, in one replay, so that every slice that begins also ends.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "offline/analyse/filter/open_region.h"
#include "offline/analyse/filter/plan.h"
#include "offline/analyse/filter/target_ranks.h"
#include "offline/model/trace.h"

namespace extrae::filter {

// Without the tracer's bookkeeping.
struct EventCounts {
  uint64_t seen = 0;
  uint64_t written = 0;
  uint64_t clipped = 0;  // regions
  uint64_t left_open = 0;
  uint64_t stray_ends = 0;
  uint64_t lost_targets = 0;
};

class EventCutter {
 public:
  EventCutter(Plan& plan, model::Sink& sink);

  // Call it before any record of that time is passed on: it writes what belongs at the window's edges.
  void reach(uint64_t time);
  void add(model::Location location, uint64_t time, std::span<const model::Event> events);
  void finish();

  // Whether the call of that type, which began then and is about to end, is kept.
  bool keeps_call(uint32_t thread, uint32_t type, uint64_t begin);
  const EventCounts& counts() const { return counts_; }

 private:
  // One type on one thread.
  struct Track {
    const TypeRole* role = nullptr;
    std::vector<OpenRegion> open{};
    std::optional<int64_t> level{};  // when the window begins
  };
  // Where a region begins or ends in the current record.
  struct Edge {
    size_t index;
    uint32_t type;
    Track* track;
    bool is_beginning;
    bool is_kept;
  };
  struct Mention {
    bool is_wanted;
    bool is_unwanted;
  };
  // What is written at the start or end of the window.
  struct Repeat {
    uint32_t thread;
    uint64_t order;
    model::Event event;
  };
  enum class Fate : uint8_t { kDrop, kKeep, kEnd };
  enum class Phase : uint8_t { kBefore, kInside, kAfter };

  Track& track_of(uint32_t thread, uint32_t type);
  Mention mention_of(model::Event event);
  bool has_chosen_name(size_t index, const TypeRole& role);
  bool judge(uint32_t thread, size_t index, const Track& track, OpenRegion& region);
  Fate step(Track& track, std::optional<OpenRegion> next);
  const Edge* owner_of(size_t index, uint32_t type) const;
  bool ends_unmeasured_slice(size_t index) const;
  Fate follow_region(uint32_t thread, size_t index);
  Fate follow_other(size_t index);
  void list_repeats(uint64_t key, const Track& track, bool is_start, std::vector<Repeat>& repeats) const;
  void count_open(const Track& track, bool is_start);
  void write_edge(bool is_start);
  void write(uint32_t thread, uint64_t time);

  Plan& plan_;
  model::Sink& sink_;
  TargetRanks targets_;
  Phase phase_;
  std::optional<LongRegions::Reader> long_regions_;
  std::unordered_map<uint64_t, Track> tracks_;
  std::unordered_map<uint32_t, std::unordered_map<int64_t, Mention>> mentions_;
  std::vector<uint32_t> cpus_;  // where each thread last was
  EventCounts counts_;

  // The current record.
  std::span<const model::Event> events_;
  uint64_t time_ = 0;
  uint64_t first_place_ = 0;
  std::vector<Track*> event_tracks_;
  std::vector<Fate> fates_;
  std::vector<bool> ends_unmeasured_;  // a slice that is kept
  std::vector<Edge> edges_;
  std::vector<model::Event> output_;
};

}  // namespace extrae::filter
