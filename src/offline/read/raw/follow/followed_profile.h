// Follows a process that keeps a profile, by the differences between readings of its totals.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "offline/model/totals.h"
#include "offline/read/raw/follow/followed_clock.h"
#include "offline/read/raw/follow/followed_names.h"
#include "offline/read/raw/profile/refold.h"

namespace extrae::raw {

class FollowedProfile {
 public:
  struct Region {
    uint32_t number = 0;  // as from CallListener::number_of
    bool is_span = false;
    // The calls that ended since the previous reading, and the time since then of all calls. The longest is
    // as exact as a percentile.
    model::RegionTotals added{};
    uint64_t open_calls = 0;
    uint64_t oldest_open_ns = 0;
  };
  struct Reading {
    std::vector<Region> regions;
    bool lacks_calls = false;
    bool has_ended = false;
  };

  // Of the listener it asks only the numbers of names.
  FollowedProfile(RawFile file, CallListener& listener)
      : file_(std::move(file)), listener_(listener), names_(listener), clock_(file_) {}

  // The first has all since the process began.
  Reading read();
  const RawFile& file() const { return file_; }

 private:
  // A reading of a busy process may lack a buffer that an earlier one had.
  struct Counter {
    uint64_t now = 0;
    uint64_t taken = 0;

    uint64_t take() { return now > taken ? now - std::exchange(taken, now) : 0; }
  };
  struct Key {
    uint32_t number;
    uint16_t is_span;
    uint16_t is_in_ns;  // otherwise in ticks
    bool operator==(const Key&) const = default;
  };
  struct Sums {
    Counter calls;
    Counter time;
    Counter longest;
    uint64_t open_calls = 0;
    uint64_t oldest_open = 0;
  };

  bool add_up(bool is_running);
  void learn(ChunkStore& store, const StreamIndex& definitions);
  uint32_t number_of(const format::TotalKey& value);
  void add_table(const FoldedTable& table, uint64_t end_ticks);
  std::vector<Region> take_differences();

  RawFile file_;
  CallListener& listener_;
  FollowedNames names_;
  FollowedClock clock_;
  uint64_t definitions_learned_ = 0;
  uint64_t lost_records_ = 0;
  std::map<Callee, uint32_t> regions_;  // by the type and value that totals give them
  model::BoundedMap<Key, Sums> sums_{model::kMillion};
  model::BoundedMap<model::IndexPair, Counter> buckets_{model::kMillion};  // by index in `sums_` and bucket
};

}  // namespace extrae::raw
