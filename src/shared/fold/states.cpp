#include "shared/fold/states.h"

#include <algorithm>
#include <utility>

#include "shared/format/catalogue.h"

namespace extrae::fold {

States::States(Arena& arena, Table& table, format::Standing& standing)
    : table_(table), standing_(standing), held_(arena.take<format::OpenState>(kMostHeld)) {}

void States::pass_time(uint32_t row, const format::PauseClock& pauses) {
  const uint64_t now = standing_.now;
  const uint64_t length = now - std::exchange(standing_.state_since, now);
  const uint64_t paused = std::max(paused_by(pauses, now), standing_.paused_before);
  const uint64_t disabled = std::min(length, paused - std::exchange(standing_.paused_before, paused));
  const auto add = [&](uint32_t state, uint64_t time) {
    if (time > 0) table_.of({TotalKind::kState, row, state}).sum += time;
  };
  if (standing_.is_present == 0) return;
  if (count_ > 0) {
    add(held_[count_ - 1].state, length);
    return;
  }
  add(format::kRunningState, length - disabled);
  add(format::kTracingDisabledState, disabled);
}

void States::hold(format::OpenState state) {
  if (count_ < kMostHeld) {
    held_[count_++] = state;
  } else {
    ++standing_.states_left_out;
  }
}

void States::release(uint32_t region) {
  if (standing_.states_left_out > 0) {
    --standing_.states_left_out;
    return;
  }
  for (uint32_t index = count_; index-- > 0;) {
    if (held_[index].region != region) continue;
    for (--count_; index < count_; ++index) held_[index] = held_[index + 1];
    return;
  }
}

}  // namespace extrae::fold
