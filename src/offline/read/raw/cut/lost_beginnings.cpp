#include "offline/read/raw/cut/lost_beginnings.h"

#include <algorithm>
#include <utility>

#include "offline/read/raw/definitions/keys.h"

namespace extrae::raw {

using format::Tag;
using Kind = SharedTimeline::Kind;

// False if nothing is open, so that the leave is of a call from before all that is known.
bool LostBeginnings::leave(RegionStack& open, const Record& record) {
  if (open.empty()) return false;
  RegionRepairs unreported;
  open.leave(record.operand, unreported, [](const OpenRegion& /*closed*/) {});
  return true;
}

void LostBeginnings::count_states(Thread& thread, const Record& record, bool shows_loss) {
  if (record.tag == Tag::kPushState || record.tag == Tag::kOverheadBegin) ++thread.open_states;
  if (record.tag == Tag::kPopState || record.tag == Tag::kOverheadEnd) {
    if (thread.open_states == 0 && shows_loss) ++thread.lost_states;
    if (thread.open_states > 0) --thread.open_states;
  }
}

void LostBeginnings::add(Thread& thread, const format::ThreadContext& earlier, const Place& place,
                         const Record& record, Side side) {
  const bool is_complete = place.ticks >= complete_from_;
  if (const std::optional<TrackItem> item = track_item(place, record)) {
    if (is_complete) add_to_shared({Kind::kTrack, item->track}, item->record, side);
    return;
  }
  const bool has_left = earlier.mount == format::Mount::kResumed &&
                        (!place.is_resumed() || place.context.virtual_thread != earlier.virtual_thread);
  if (has_left && !is_complete) {
    open_.erase({Kind::kVirtualThread, earlier.virtual_thread});
    suspended_at_[earlier.virtual_thread] = place.ticks;
  }
  const bool shows_loss = thread.lacks_start && side != Side::kBefore;
  count_states(thread, record, shows_loss);
  if (record.tag == Tag::kCollective && thread.open.empty() && shows_loss)
    thread.communicator = fields_of<format::Collective>(record).communicator;
  if (record.tag != Tag::kEnter && !is_leave(record.tag)) return;

  const SharedTimeline carried{Kind::kVirtualThread, place.context.virtual_thread};
  const bool leaves_own = is_leave(record.tag) && !thread.open.empty() &&
                          thread.open.open().back().region == record.operand && !open_.contains(carried);
  if (place.is_resumed() && !leaves_own) {
    add_to_shared(carried, record, side);
  } else if (record.tag == Tag::kEnter) {
    thread.open.enter({.region = record.operand});
  } else if (!leave(thread.open, record) && shows_loss) {
    thread.lost_calls.push_back(
        {record.operand, call_of(record), place.context.row, std::exchange(thread.communicator, 0)});
  }
}

void LostBeginnings::add_to_shared(const SharedTimeline& timeline, const Record& record, Side side) {
  if (timeline.is_span()) {
    add_to_span(timeline.id, record, side);
  } else if (record.tag == Tag::kEnter) {
    open_[timeline].enter({.region = record.operand});
  } else if (is_leave(record.tag)) {
    if (const auto open = open_.find(timeline); open != open_.end()) {
      leave(open->second, record);
      if (open->second.empty()) open_.erase(open);
    } else if (side != Side::kBefore) {
      lost_calls_[timeline].push_back({record.operand, call_of(record), format::kNoRow});
    }
  }
}

// A span has one call, and may be ended twice.
void LostBeginnings::add_to_span(uint64_t span, const Record& record, Side side) {
  if (record.tag == Tag::kEnter || (is_leave(record.tag) && side == Side::kBefore)) {
    known_spans_.push_back(span);
  } else if (side != Side::kBefore && (is_leave(record.tag) || is_attribute(record.tag)) &&
             (known_spans_.empty() || known_spans_.back() != span)) {
    used_spans_.emplace_back(span, call_of(record));
  }
}

bool LostBeginnings::is_doubtful(const SharedTimeline& timeline, const SavedRecord& record) const {
  if (timeline.kind != Kind::kVirtualThread) return record.place.ticks < complete_from_;
  const auto suspended = suspended_at_.find(timeline.id);
  return suspended != suspended_at_.end() && record.place.ticks <= suspended->second;
}

std::map<SharedTimeline, std::vector<LostBeginnings::Call>> LostBeginnings::take_shared_calls() {
  std::ranges::sort(known_spans_);
  for (const auto& [span, call] : used_spans_) {
    if (std::ranges::binary_search(known_spans_, span)) continue;
    std::vector<Call>& calls = lost_calls_[{Kind::kTrack, span}];
    if (calls.empty() || call != 0) calls = {{format::span_region(span), call, format::kNoRow}};
  }
  return std::move(lost_calls_);
}

}  // namespace extrae::raw
