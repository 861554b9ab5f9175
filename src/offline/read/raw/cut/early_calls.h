// Most records before a stretch are of short calls. This holds a thread's latest ones back from the Thinner,
// and forgets those that end meanwhile, at a fraction of its cost.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "offline/read/raw/cut/thinner.h"

namespace extrae::raw {

class EarlyCalls {
 public:
  explicit EarlyCalls(const ValueKinds& kinds) : kinds_(kinds) {}

  // For a record of the thread's own timeline, at the time `ticks`. False if it must go to the Thinner, after
  // flush().
  bool take(const Record& record, uint64_t ticks) {
    if (is_leave(record.tag)) return !enters_.empty() && leave(record, ticks);
    if (record.tag == format::Tag::kEnter) {
      enters_.push_back(held_.size());
      left_at_.reset();
    } else if (!can_hold(record.tag)) {
      return false;
    }
    held_.push_back({record.tag, record.operand, record.ticks, record.value, ticks});
    return true;
  }

  void flush(Thinner& thinner, ThinnedThread& thread, Place place) {
    for (const Held& each : held_) {
      place.ticks = each.time;
      thinner.add(thread, place, {each.tag, each.operand, each.ticks, each.value, {}});
    }
    if (left_at_) thread.ended_at = std::exchange(left_at_, std::nullopt);
    held_.clear();
    enters_.clear();
  }

 private:
  static constexpr size_t kMostAttributes = 64;

  struct Held {
    format::Tag tag;
    uint32_t operand;
    uint64_t ticks;
    uint64_t value;
    uint64_t time;
  };

  // The attributes that have no payload.
  bool can_hold(format::Tag tag) const {
    return (tag == format::Tag::kSmallAttribute || tag == format::Tag::kIntegerAttribute) &&
           !enters_.empty() && held_.size() - enters_.back() < kMostAttributes &&
           kinds_.takes_attributes(held_[enters_.back()].operand);
  }

  bool leave(const Record& record, uint64_t ticks) {
    const Held& enter = held_[enters_.back()];
    const uint32_t call = call_of(record);
    if (enter.operand != record.operand || (call != 0 && call != format::call_id(enter.ticks))) return false;
    held_.erase(held_.begin() + static_cast<ptrdiff_t>(enters_.back()), held_.end());
    enters_.pop_back();
    left_at_ = ticks;
    return true;
  }

  const ValueKinds& kinds_;
  std::vector<Held> held_;
  std::vector<size_t> enters_;       // where the open calls are among them
  std::optional<uint64_t> left_at_;  // unless a call has begun since
};

}  // namespace extrae::raw
