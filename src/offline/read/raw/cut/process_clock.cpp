#include "offline/read/raw/cut/process_clock.h"

#include <algorithm>
#include <ranges>

#include "offline/read/raw/files/cursor.h"

namespace extrae::raw {

ProcessClock::ProcessClock(ChunkStore& store, const FileIndex& index) : anchors_{index.file.start} {
  for (Cursor cursor(store, index.definitions); cursor.next();) {
    const Record& record = cursor.record();
    if (record.tag != kChunkStart) last_definition_ticks_ = std::max(last_definition_ticks_, record.ticks);
    if (record.tag == format::Tag::kClockAnchor) anchors_.push_back(fields_of<format::ClockAnchor>(record));
  }
  std::ranges::stable_sort(anchors_, {}, &format::ClockAnchor::ticks);
  if (needs_anchors(index.file.tick_source)) map_ = TickMap(anchors_);
}

int64_t ProcessClock::monotonic_at(uint64_t ticks) const {
  return bounded_time(StreamClock(map_, 0, 0).advance_to(ticks));
}

uint64_t ProcessClock::ticks_at(int64_t monotonic_ns) const {
  const auto ticks = std::views::iota(int64_t{0}, INT64_MAX);
  const auto is_before = [&](int64_t each) { return monotonic_at(each) < monotonic_ns; };
  return *std::ranges::partition_point(ticks, is_before);
}

}  // namespace extrae::raw
