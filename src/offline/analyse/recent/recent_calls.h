// The totals of each region over the last seconds of a running program. Time is divided into steps, of which
// the oldest is dropped as a new one begins, so memory does not grow with the run. Times are ns since 1970.
#pragma once

#include <cstdint>
#include <deque>

#include "offline/model/totals.h"

namespace extrae::report {

class RecentCalls {
 public:
  // The caller's number for a region.
  using Regions = model::BoundedMap<uint64_t, model::RegionTotals>;

  struct Step {
    uint64_t from = 0;
    uint64_t to = 0;
    bool lacks_calls = false;
    // A call is counted where it ended, and its time where it passed.
    Regions regions{SIZE_MAX};
  };

  // It starts with empty steps for the `length` before `now`.
  RecentCalls(uint64_t length, uint64_t now);

  // The stretch now ends here. What is added for later times waits for the next end.
  void end_stretch_at(uint64_t now);
  // For when nothing is known about earlier times. The stretch may then be empty.
  void begin_no_sooner_than(uint64_t time);

  struct Call {
    uint64_t begin;
    uint64_t duration;
    bool has_ended;     // otherwise only its time counts
    bool is_recursive;  // then its time does not
  };
  void add_call(uint64_t region, const Call& call);
  // For calls that are known only to lie between the last two ends.
  void add_to_last_step(uint64_t region, const model::RegionTotals& more);
  void mark_lack(uint64_t from, uint64_t to);

  // All of the stretch.
  Step sum() const;

 private:
  uint64_t length_;
  std::deque<Step> steps_;  // the last one is after the stretch, and has no end
};

}  // namespace extrae::report
