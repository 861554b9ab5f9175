#include "offline/read/raw/cut/sides.h"

#include <algorithm>

#include "offline/read/raw/definitions/keys.h"

namespace extrae::raw {

using format::Tag;

Edges::Edges(const FileIndex& index, const ProcessClock& clock)
    : until(index.kept.until),
      wall_offset(raw::wall_offset(nearest_anchor(clock.anchors(), first_ticks(index)))) {
  if (starts_late(index)) {
    from = index.kept.from;
    from_ns = clock.monotonic_at(from);
  }
  if (ends_early(index)) until_ns = clock.monotonic_at(until);
}

PlacedSides::Verdict PlacedSides::next(const Edges& edges, const Record& placed) {
  const auto place = fields_of<format::Placed>(placed);
  const Record inner = inner_record(placed, sizeof place).value_or(Record());
  if (side_of_span_ && place.track == span_.track && place.time_ns == span_.time_ns &&
      (is_attribute(inner.tag) || inner.tag == Tag::kEvent))
    return {*side_of_span_, true};

  constexpr int64_t kLargest = StreamClock::kLargestTime;
  const int64_t begin = std::clamp(place.time_ns, -kLargest, kLargest) -
                        (place.clock == format::PlacedClock::kWall ? edges.wall_offset : 0);
  const bool is_span = inner.tag == Tag::kSpan;
  const int64_t end = begin + (is_span ? bounded_time(inner.value) : 0);
  Side side = begin < edges.until_ns ? Side::kInside : Side::kAfter;
  if (begin < edges.from_ns && end <= edges.from_ns) side = Side::kBefore;
  span_ = place;
  side_of_span_ = is_span ? std::optional(side) : std::nullopt;
  return {side, is_span};
}

}  // namespace extrae::raw
