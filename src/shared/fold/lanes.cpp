#include "shared/fold/lanes.h"

namespace extrae::fold {

Lanes::Lanes(Arena& arena, uint32_t capacity)
    : capacity_(capacity),
      buckets_(arena.take<Lane*>(capacity)),
      lanes_(arena.take<Lane>(capacity)),
      frames_(arena.take<Frame>(capacity)) {}

Lane*& Lanes::bucket_of(format::LaneKind kind, uint64_t id) const {
  const uint64_t hash = (id + static_cast<uint32_t>(kind)) * 0x9E3779B97F4A7C15 >> 32;
  return buckets_[hash * capacity_ >> 32];
}

Lane& Lanes::lane_for(format::LaneKind kind, uint64_t id) {
  Lane*& bucket = bucket_of(kind, id);
  for (Lane* lane = bucket; lane != nullptr; lane = lane->next) {
    if (lane->open.id == id && lane->open.kind == kind) return *lane;
  }
  const Lane fresh{.open = {id, 0, kind, 0, 0}, .tops = {}, .depth = 0, .is_used = false, .next = bucket};
  if (free_lanes_ == nullptr && lanes_taken_ == capacity_) return spare_ = fresh;
  bucket = free_lanes_ != nullptr ? free_lanes_ : lanes_ + lanes_taken_++;
  free_lanes_ = bucket->next;
  *bucket = fresh;
  bucket->is_used = true;
  return *bucket;
}

void Lanes::release_if_empty(Lane& lane) {
  if (!lane.is_used || lane.tops[0] != nullptr || lane.tops[1] != nullptr || lane.open.left_out > 0) return;
  Lane** link = &bucket_of(lane.open.kind, lane.open.id);
  while (*link != &lane) link = &(*link)->next;
  *link = lane.next;
  lane.is_used = false;
  lane.next = free_lanes_;
  free_lanes_ = &lane;
}

}  // namespace extrae::fold
