// A stretch of a trace's time.
#pragma once

#include <algorithm>
#include <cstdint>

namespace extrae::model {

// It holds its beginning, and its end only if that is the trace's, so that adjacent windows share nothing.
// The default is all of any trace.
struct Window {
  uint64_t from = 0;
  uint64_t to = UINT64_MAX;
  bool reaches_the_end = true;

  bool is_whole() const { return from == 0 && reaches_the_end; }
  bool is_over_at(uint64_t time) const { return time >= to && !reaches_the_end; }
  bool holds(uint64_t time) const { return time >= from && !is_over_at(time); }
  // Whether any of the time from `begin` to `end` is inside, and whether all of it is.
  bool meets(uint64_t begin, uint64_t end) const { return begin < from ? end > from : holds(begin); }
  bool covers(uint64_t begin, uint64_t end) const { return holds(begin) && holds(end); }
  uint64_t clamp(uint64_t time) const { return std::clamp(time, from, to); }
  uint64_t overlap(uint64_t begin, uint64_t end) const { return begin < end ? clamp(end) - clamp(begin) : 0; }
};

}  // namespace extrae::model
