#include "shared/fold/timelines.h"

namespace extrae::fold {

Timelines::Timelines(Arena& arena, uint32_t capacity)
    : capacity_(capacity),
      buckets_(arena.take<Timeline*>(capacity)),
      timelines_(arena.take<Timeline>(capacity)),
      frames_(arena.take<Frame>(capacity)) {}

Timeline*& Timelines::bucket_of(format::TimelineKind kind, uint64_t id) const {
  const uint64_t hash = (id + static_cast<uint32_t>(kind)) * 0x9E3779B97F4A7C15 >> 32;
  return buckets_[hash * capacity_ >> 32];
}

Timeline& Timelines::timeline_for(format::TimelineKind kind, uint64_t id) {
  Timeline*& bucket = bucket_of(kind, id);
  for (Timeline* timeline = bucket; timeline != nullptr; timeline = timeline->next) {
    if (timeline->open.id == id && timeline->open.kind == kind) return *timeline;
  }
  const Timeline fresh{.open = {id, 0, kind, 0, 0}, .tops = {}, .depth = 0, .is_used = false, .next = bucket};
  if (free_timelines_ == nullptr && timelines_taken_ == capacity_) return spare_ = fresh;
  bucket = free_timelines_ != nullptr ? free_timelines_ : timelines_ + timelines_taken_++;
  free_timelines_ = bucket->next;
  *bucket = fresh;
  bucket->is_used = true;
  return *bucket;
}

void Timelines::release_if_empty(Timeline& timeline) {
  if (!timeline.is_used || timeline.tops[0] != nullptr || timeline.tops[1] != nullptr ||
      timeline.open.left_out > 0)
    return;
  Timeline** link = &bucket_of(timeline.open.kind, timeline.open.id);
  while (*link != &timeline) link = &(*link)->next;
  *link = timeline.next;
  timeline.is_used = false;
  timeline.next = free_timelines_;
  free_timelines_ = &timeline;
}

}  // namespace extrae::fold
