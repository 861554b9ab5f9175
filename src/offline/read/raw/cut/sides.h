// Whether a record is before, in or after the stretch that a file keeps.
#pragma once

#include <cstdint>
#include <optional>

#include "offline/read/raw/cut/process_clock.h"
#include "offline/read/raw/cut/saved_record.h"

namespace extrae::raw {

enum class Side : uint8_t { kBefore, kInside, kAfter };

struct Edges {
  Edges(const FileIndex& index, const ProcessClock& clock);

  Side side_of(uint64_t ticks) const {
    if (ticks < from) return Side::kBefore;
    return ticks < until ? Side::kInside : Side::kAfter;
  }

  uint64_t from = 0;
  uint64_t until;
  // On the monotonic clock.
  int64_t from_ns = INT64_MIN;
  int64_t until_ns = INT64_MAX;
  int64_t wall_offset;
};

// Follows one stream's records at a caller's time, which count by that and not by when they were made.
class PlacedSides {
 public:
  struct Verdict {
    Side side;
    bool is_of_span;  // it is a whole region, or describes one
  };

  Verdict next(const Edges& edges, const Record& placed);

 private:
  format::Placed span_{};  // the latest, until something else comes
  std::optional<Side> side_of_span_;
};

}  // namespace extrae::raw
