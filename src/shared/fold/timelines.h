// The values that are open on each timeline, in a fixed space. A timeline takes room only while it has any.
#pragma once

#include <array>
#include <cstdint>

#include "shared/fold/arena.h"
#include "shared/format/totals.h"

namespace extrae::fold {

// What counting a value needs, besides its times. All are indexes of totals.
struct Placement {
  uint32_t value;
  uint32_t outer;  // the nearest open value of its type, or 0
  uint32_t is_recursive;
  uint32_t path;
};

inline bool is_on_side(const format::OpenValue& open) { return open.detail == format::kOutsidePaths; }

struct Frame {
  format::OpenValue open;
  Placement placement;
  Frame* below;
  Frame* above;
};

struct Timeline {
  format::OpenTimeline open;
  std::array<Frame*, 2> tops;  // of those that make up paths, and of the side ones
  uint32_t depth;              // of the first
  bool is_used;
  Timeline* next;  // in its bucket, or among the free ones
};

class Timelines {
 public:
  // There is room for `capacity` timelines, and as many open values.
  Timelines(Arena& arena, uint32_t capacity);

  // A new one has no row. Without room it is a spare that can hold nothing.
  Timeline& timeline_for(format::TimelineKind kind, uint64_t id);
  void release_if_empty(Timeline& timeline);
  // Some are not in use.
  Timeline* begin() const { return timelines_; }
  Timeline* end() const { return timelines_ + timelines_taken_; }

  // Null without room.
  Frame* push(Timeline& timeline, bool is_side) {
    if (!timeline.is_used || (free_frames_ == nullptr && frames_taken_ == capacity_)) [[unlikely]] {
      return nullptr;
    }
    Frame* frame = free_frames_ != nullptr ? free_frames_ : frames_ + frames_taken_++;
    free_frames_ = frame->below;
    Frame*& top = timeline.tops[is_side ? 1 : 0];
    frame->below = top;
    frame->above = nullptr;
    if (top != nullptr) top->above = frame;
    top = frame;
    timeline.depth += is_side ? 0 : 1;
    return frame;
  }

  void remove(Timeline& timeline, Frame& frame) {
    (frame.above != nullptr ? frame.above->below : timeline.tops[is_on_side(frame.open) ? 1 : 0]) =
        frame.below;
    if (frame.below != nullptr) frame.below->above = frame.above;
    timeline.depth -= is_on_side(frame.open) ? 0 : 1;
    frame.below = free_frames_;
    free_frames_ = &frame;
  }

 private:
  Timeline*& bucket_of(format::TimelineKind kind, uint64_t id) const;

  uint32_t capacity_;
  uint32_t timelines_taken_ = 0;
  uint32_t frames_taken_ = 0;
  Timeline* free_timelines_ = nullptr;
  Frame* free_frames_ = nullptr;
  Timeline spare_{};
  Timeline** buckets_;
  Timeline* timelines_;
  Frame* frames_;
};

}  // namespace extrae::fold
