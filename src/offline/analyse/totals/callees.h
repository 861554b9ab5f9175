// The time that one open call or span has spent in each region so far.
#pragma once

#include <vector>

#include "offline/model/slow_calls.h"

namespace extrae::report {

// A call as its caller remembers it.
struct Visit {
  uint64_t length = 0;
  uint64_t slice = 0;
  std::shared_ptr<const model::CallAttributes> attributes{};
  model::Cause cause{};
};

class Callees {
 public:
  // A further region takes the place of the lightest, so a time is never too high.
  static constexpr uint32_t kMost = 64;

  struct Callee {
    model::Region region;
    uint64_t calls = 0;
    uint64_t time = 0;
    Visit longest{};
  };

  // `place` is where the region was last found, in these callees or in another call's.
  [[gnu::always_inline]] Callee& of(model::Region region, uint32_t& place) {
    if (place >= count_ || all_[place].region != region) place = place_of(region);
    return all_[place];
  }
  void add(model::Region region, uint64_t time, Visit visit);
  void clear() { count_ = 0; }

  // The heaviest, or what took most of that, unless `rival` is heavier.
  model::Cause cause_beside(model::Cause rival) const;

 private:
  [[gnu::always_inline]] uint32_t place_of(model::Region region) {
    uint32_t place = 0;
    for (; place < count_; ++place) {
      if (all_[place].region == region) return place;
    }
    if (count_ == room_) [[unlikely]] {
      place = make_room();
    } else {
      ++count_;
    }
    Callee& callee = all_[place];
    callee.region = region;
    callee.calls = callee.time = callee.longest.length = 0;
    return place;
  }
  uint32_t make_room();

  // Those beyond the count are left from earlier calls, since to make and destroy them would slow a report.
  std::vector<Callee> all_;
  uint32_t count_ = 0;
  uint32_t room_ = 0;
};

}  // namespace extrae::report
