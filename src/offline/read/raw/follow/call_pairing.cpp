#include "offline/read/raw/follow/call_pairing.h"

#include <algorithm>
#include <utility>

#include "offline/read/raw/follow/data_tail.h"
#include "shared/format/attributes.h"

namespace extrae::raw {
namespace {

constexpr size_t kMostHeld = size_t{1} << 19;
constexpr size_t kMostOnTracks = size_t{1} << 17;
constexpr size_t kMostUnnamed = size_t{1} << 16;

// Of those with an open call or of those without, whichever are more. True in the first case.
bool forget_older_half(auto& tracks) {
  const auto open = std::ranges::count_if(tracks, [](const auto& entry) { return entry.second.is_open(); });
  const bool takes_open = 2 * open > std::ssize(tracks);
  std::vector<uint64_t> times;
  for (const auto& [id, track] : tracks) {
    if (track.is_open() == takes_open) times.push_back(track.latest);
  }
  const auto middle = times.begin() + std::ssize(times) / 2;
  std::ranges::nth_element(times, middle);
  std::erase_if(tracks, [&](const auto& entry) {
    return entry.second.is_open() == takes_open && entry.second.latest <= *middle;
  });
  return takes_open;
}

}  // namespace

void CallPairing::define(const Record& record) {
  if (record.tag == format::Tag::kClockAnchor) clock_.take(fields_of<format::ClockAnchor>(record));
  is_at_size_limit_ = is_at_size_limit_ || record.tag == format::Tag::kSizeLimit;
  names_.define(record);
}

bool CallPairing::take(CallStack& stack, const Edge& edge) {
  const Callee callee = edge.callee;
  if (edge.is_enter) {
    if (callee.type != 0 && !names_.nests(callee.type)) {
      if (const std::optional<TickCall> previous = stack.leave_type(callee.type, edge.ticks))
        finish(*previous);
    }
    const uint32_t number = names_.number_of(callee);
    // An event's end does not say whose it is, so all calls inside a wanted one must be counted.
    if (number == FollowedNames::kRefused && (callee.type == 0 || !stack.has_type(callee.type))) return true;
    if (!stack.enter({.callee = callee, .number = number, .id = ++calls_, .begin = edge.ticks}))
      note(Loss::kTooManyOpen);
    return true;
  }
  const std::optional<TickCall> call =
      callee.type == 0 ? stack.leave_region(static_cast<uint32_t>(callee.value), edge.call, edge.ticks)
                       : stack.leave_type(callee.type, edge.ticks);
  if (call) finish(*call);
  return call.has_value();
}

void CallPairing::take_whole(uint32_t region, uint64_t begin, uint64_t duration) {
  finish({.callee = {0, region},
          .number = names_.number_of_region(region),
          .id = ++calls_,
          .begin = begin,
          .end = begin + duration});
}

void CallPairing::finish(TickCall call) {
  if (call.number == FollowedNames::kUnknown) call.number = names_.number_of(call.callee);
  if (call.number == FollowedNames::kRefused) return;
  if (call.number != FollowedNames::kUnknown && clock_.knows_rate()) {
    listener_.finished(file_, in_ns(call));
  } else if (unnamed_.size() < kMostUnnamed) {
    unnamed_.push_back(call);
  } else {
    note(Loss::kMissing);
  }
}

FollowedCall CallPairing::in_ns(const TickCall& call) const {
  const uint64_t duration = call.end - call.begin;
  return {.region = call.number,
          .is_span = call.is_span,
          .is_recursive = call.is_recursive,
          .begin_ns = clock_.wall_ns(call.begin),
          .duration_ns = clock_.duration_ns(duration),
          .self_ns = clock_.duration_ns(duration - std::min(duration, call.inner)),
          .id = call.id};
}

void CallPairing::take_on_track(uint64_t track, const Edge& edge, uint64_t recorded) {
  if (held_.size() == kMostHeld) play_older_half();
  if (misses_until_now_) return;
  if (format::is_span(track) && edge.callee == Callee{0, format::span_region(track)}) {
    if (recorded > missing_until_) take_on_span(track, edge);
    return;
  }
  held_.push_back({recorded, track, edge});
  latest_held_ = std::max(latest_held_, recorded);
}

// Edges before them may be yet to come, so calls may be lost. Those that stay open are still known.
void CallPairing::play_older_half() {
  note(Loss::kOvertaken);
  std::ranges::stable_sort(held_, {}, &Held::recorded);
  const auto end = held_.begin() + kMostHeld / 2;
  std::for_each(held_.begin(), end, [this](const Held& held) { play(held); });
  played_early_until_ = std::max(played_early_until_, std::prev(end)->recorded);
  held_.erase(held_.begin(), end);
}

void CallPairing::lose(Loss loss, uint64_t until_ticks) {
  note(loss);
  tracks_.clear();
  spans_.clear();
  open_on_tracks_ = 0;
  if (until_ticks == kUntilNow) {
    misses_until_now_ = has_missed_until_now_ = true;
    held_.clear();
  } else {
    missing_until_ = std::max(missing_until_, until_ticks);
  }
}

// An edge that an earlier pass has seen was recorded after those before it on its track, so a complete pass
// has seen them too.
void CallPairing::end_pass(bool is_complete, bool is_last) {
  if (is_complete || is_last) {
    std::ranges::stable_sort(held_, {}, &Held::recorded);
    const auto end =
        std::ranges::upper_bound(held_, is_last ? UINT64_MAX : settled_until_, {}, &Held::recorded);
    std::for_each(held_.begin(), end, [this](const Held& held) { play(held); });
    held_.erase(held_.begin(), end);
    misses_until_now_ = false;
  }
  settled_until_ = latest_held_;

  const size_t overdue = is_complete ? unnamed_before_pass_ : 0;
  std::vector<TickCall> calls = std::exchange(unnamed_, {});
  for (size_t index = 0; index < calls.size(); ++index) {
    TickCall& call = calls[index];
    if ((is_last || index < overdue) && names_.number_of(call.callee) == FollowedNames::kUnknown)
      call.number = names_.number_of_unnamed(call.callee);
    finish(call);
  }
  unnamed_before_pass_ = unnamed_.size();
}

// A span has one call, so its two edges may come in any order.
void CallPairing::take_on_span(uint64_t span, const Edge& edge) {
  const auto [entry, is_new] = spans_.try_emplace(span, edge.ticks, edge.is_enter ? ++calls_ : 0);
  const Span first = entry->second;
  if (is_new) {
    if (spans_.size() > kMostOnTracks && forget_older_half(spans_)) note(Loss::kTooManyOpen);
  } else if (edge.is_enter != first.is_open()) {
    spans_.erase(entry);
    finish(edge.is_enter ? call_of(span, {edge.ticks, ++calls_}, first.latest)
                         : call_of(span, first, edge.ticks));
  }
}

TickCall CallPairing::call_of(uint64_t span, Span begun, uint64_t end) const {
  const uint32_t region = format::span_region(span);
  return {.callee = {0, region},
          .number = names_.number_of_region(region),
          .is_span = true,
          .id = begun.id,
          .begin = begun.latest,
          .end = std::max(end, begun.latest)};
}

void CallPairing::play(const Held& held) {
  if (held.recorded <= missing_until_) return;
  if (held.edge.is_enter && held.recorded < played_early_until_) return;  // its end may have been played
  const auto entry = tracks_.try_emplace(held.track).first;
  Track& track = entry->second;
  open_on_tracks_ -= track.stack.open().size();
  // A track that has had an end without a beginning is kept, in case that beginning comes too late.
  bool is_in_order = held.edge.ticks >= track.latest;
  if (is_in_order) {
    track.latest = held.edge.ticks;
    is_in_order = take(track.stack, held.edge);
  } else {
    track.stack.clear();
  }
  open_on_tracks_ += track.stack.open().size();
  if (is_in_order && !track.is_open()) tracks_.erase(entry);
  if (std::max(tracks_.size(), open_on_tracks_) <= kMostOnTracks) return;
  if (forget_older_half(tracks_)) note(Loss::kTooManyOpen);
  open_on_tracks_ = 0;
  for (const auto& [id, each] : tracks_) open_on_tracks_ += each.stack.open().size();
}

void CallPairing::tell_losses(bool is_first_poll) {
  constexpr unsigned kOvertakenBit = 1U << static_cast<unsigned>(Loss::kOvertaken);
  if (is_first_poll && (losses_ & kOvertakenBit) != 0) {
    losses_ &= ~kOvertakenBit;
    listener_.starts_late(file_, has_missed_until_now_
                                     ? UINT64_MAX
                                     : clock_.wall_ns(std::max(missing_until_, played_early_until_)));
  }
  for (const Loss loss : {Loss::kOvertaken, Loss::kMissing, Loss::kTooManyOpen}) {
    if ((losses_ >> static_cast<unsigned>(loss) & 1) != 0) listener_.lost(file_, loss);
  }
  losses_ = 0;
}

void CallPairing::visit_open(const CallStack& stack, uint64_t now, const Visit& visit) {
  const std::span<const TickCall> open = stack.open();
  for (size_t depth = 0; depth < open.size() && clock_.knows_rate(); ++depth) {
    TickCall call = open[depth];
    if (call.number == FollowedNames::kUnknown) call.number = names_.number_of(call.callee);
    if (call.number >= FollowedNames::kUnknown) continue;
    call.end = std::max(now, call.begin);
    if (depth + 1 < open.size()) call.inner += call.end - std::min(call.end, open[depth + 1].begin);
    visit(in_ns(call));
  }
}

void CallPairing::visit_open_on_tracks(uint64_t now, const Visit& visit) {
  for (const auto& [id, track] : tracks_) visit_open(track.stack, now, visit);
  for (const auto& [id, span] : spans_) {
    const TickCall call = call_of(id, span, now);
    if (span.is_open() && call.number < FollowedNames::kUnknown && clock_.knows_rate()) visit(in_ns(call));
  }
}

}  // namespace extrae::raw
