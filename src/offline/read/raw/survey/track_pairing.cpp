#include "offline/read/raw/survey/track_pairing.h"

#include <algorithm>
#include <utility>

#include "offline/classic/keys.h"
#include "offline/classic/reserved.h"
#include "offline/read/raw/definitions/call_attributes.h"
#include "shared/format/attributes.h"

namespace extrae::raw {

using Kind = TrackRecord::Kind;

namespace {

template <typename Key>
const Gaps& find_gaps(const std::map<Key, Gaps>& gaps, const Key& key) {
  static const Gaps none;
  const auto found = gaps.find(key);
  return found != gaps.end() ? found->second : none;
}

// If records are missing between `last` and one that was made at `next`, the time on the timeline up to which
// they are whole. A time of the caller's says nothing about that of the gap.
std::optional<int64_t> time_before_gap(const Gaps& gaps, const TrackRecord& last, uint64_t next) {
  const auto gap = gaps.first_between(std::min(last.recorded, next), std::max(last.recorded, next));
  if (!gap) return std::nullopt;
  return std::cmp_equal(last.time, last.recorded) ? std::max(static_cast<int64_t>(*gap), last.time)
                                                  : last.time;
}

bool is_for_call(Kind kind) { return kind == Kind::kAttribute || kind == Kind::kCallAttribute; }

void replace(std::vector<classic::Event>& attributes, classic::Event event) {
  std::erase_if(attributes, [&](classic::Event other) { return other.type == event.type; });
  attributes.push_back(event);
}

}  // namespace

// What gives a track no row. A program's span may have begun before a fork, or in an earlier session.
void Tracks::Pairing::take_preamble(Records& records) {
  const bool is_span = format::is_span(track_.id);
  for (; has_more(records); records.pop()) {
    const TrackRecord& record = *records.peek();
    if (record.kind == Kind::kHasSpans) {
      has_spans_ = true;
    } else if (record.kind == Kind::kName) {
      name_ = is_span ? 0 : record.value;
    } else if (is_for_call(record.kind)) {
      if (is_span) replace(early_attributes_, {record.subject, record.value});
    } else if (!is_span || record.kind != Kind::kLeave) {
      return;
    }
  }
}

void Tracks::Pairing::take_all(Records& records, int64_t task_end) {
  take_preamble(records);
  if (!has_more(records)) return;
  id_ = tracks_.timelines_.size();
  tracks_.timelines_.edit(id_) = {.track = track_, .is_named = name_ != 0};
  tracks_.has_fibers_ = tracks_.has_fibers_ || is_fiber(track_.id);
  const Gaps& gaps = is_fiber(track_.id) ? find_gaps(tracks_.gaps_of_fibers_, track_.task)
                                         : find_gaps(tracks_.gaps_of_tracks_, track_);
  const Gaps& lost = find_gaps(tracks_.lost_, track_.task);
  for (; has_more(records); records.pop()) {
    const TrackRecord& record = *records.peek();
    if (record.kind == Kind::kReference) {
      tracks_.reach(id_, record.time);
      tracks_.reach(id_, record.value);
      tracks_.timeline_of_reference_.edit(record.subject) = id_;
      continue;
    }
    // A program's span has one call, so an end that comes is its own.
    if (!format::is_span(track_.id)) {
      cut_at_gap(time_before_gap(gaps, last_, record.recorded), record.time);
      cut_at_gap(time_before_gap(lost, last_, record.recorded), record.time);
    }
    last_ = record;
    now_ = record.time;
    take(record);
  }
  finish(task_end);
}

void Tracks::Pairing::take(const TrackRecord& record) {
  const bool follows_placed = std::exchange(next_of_placed_, std::nullopt) == record.order;
  if (is_for_call(record.kind)) {
    take_attribute(record, follows_placed);
    return;
  }
  if (record.kind == Kind::kLeave && format::is_span(track_.id) && stack_.empty()) return;
  tracks_.reach(id_, now_);
  switch (record.kind) {
    case Kind::kMarkAttribute: emit({record.subject, record.value}); break;
    case Kind::kMark:
      emit({record.subject, record.value});
      if (stack_.empty()) name_fiber();
      break;
    case Kind::kReal:
    case Kind::kInteger: take_event(record); break;
    case Kind::kEnter: enter(record); break;
    case Kind::kLeave: leave(record); break;
    case Kind::kSpan:
      latest_ = {id_, record.subject, now_, record.value, record.order + 1};
      spans_.add(*latest_);
      if (const auto fiber = fiber_event()) add_to_placed(*latest_, *fiber);
      next_of_placed_ = record.order + 1;
      break;
    default: break;
  }
}

void Tracks::Pairing::take_event(const TrackRecord& record) {
  const classic::Event event{record.subject, record.value};
  const bool describes = definitions_.labels.described_by(event.type) != 0;
  if (latest_ && latest_->begin == now_ && describes) {
    add_to_placed(*latest_, event, false);
    return;
  }
  tracks_.emit(id_, now_, event, record.kind == Kind::kInteger);
  if (record.kind == Kind::kInteger && values_.apply(definitions_, event) && event.value != 0 && !describes &&
      stack_.empty())
    name_fiber();
}

void Tracks::Pairing::take_attribute(const TrackRecord& record, bool follows_placed) {
  const classic::Event event{record.subject, record.value};
  if (follows_placed && record.kind == Kind::kAttribute && latest_ && latest_->begin == now_) {
    add_to_placed(*latest_, event);
    next_of_placed_ = record.order + 1;
    return;
  }
  const auto [open, calls_inside] = record.kind == Kind::kAttribute
                                        ? stack_.find_innermost(attributed_type())
                                        : stack_.find_call(record.call.region, record.call.call);
  if (open == nullptr) return;
  if (has_spans_) {
    Unplaced& unplaced = unplaced_[open - stack_.open().data()];
    replace(now_ > open->begin ? unplaced.late_attributes : unplaced.attributes, event);
    return;
  }
  if (calls_inside > 0) emit(outer_call_event(calls_inside));
  emit(event);
}

void Tracks::Pairing::enter(const TrackRecord& record) {
  const classic::Event event = definitions_.regions.event_of(record.subject);
  const bool is_outermost = stack_.empty();
  stack_.enter({.region = record.subject,
                .type = event.type,
                .begin = now_,
                .call = static_cast<uint32_t>(record.value)});
  if (has_spans_) {
    unplaced_.push_back({record.order + 1});
    if (const auto fiber = fiber_event(); fiber && is_outermost)
      unplaced_.back().attributes.push_back(*fiber);
    return;
  }
  emit(event);
  if (!is_outermost) return;
  name_fiber();
  if (!format::is_span(track_.id)) return;
  emit({classic::kSpanKey, static_cast<int64_t>(format::span_number(track_.id))});
  for (const classic::Event& attribute : std::exchange(early_attributes_, {})) emit(attribute);
}

void Tracks::Pairing::leave(const TrackRecord& record) {
  const bool overlaps = stack_.leave(
      record.subject, static_cast<uint32_t>(record.value), tracks_.repairs_,
      [&](const OpenRegion& open) { close(open, true); },
      [&](const OpenRegion& open) { close(open, false); });
  if (!overlaps) return;
  const classic::Event event = definitions_.regions.event_of(record.subject);
  tracks_.repairs_.overlapping.emplace(event.type, event.value);
}

void Tracks::Pairing::close(const OpenRegion& open, bool is_measured) {
  if (!has_spans_) {
    is_measured ? emit({open.type, 0}) : cut_value(open.type);
    return;
  }
  const Span span{id_, open.region, open.begin, now_, unplaced_.back().order, is_measured};
  spans_.add(span);
  for (const classic::Event& attribute : unplaced_.back().attributes) add_to_placed(span, attribute);
  for (const classic::Event& attribute : unplaced_.back().late_attributes)
    attributes_.add({span, attribute, attributes_.size(), true, true});
  unplaced_.pop_back();
}

void Tracks::Pairing::cut_value(uint32_t type) {
  emit(classic::kUnmeasured);
  emit({type, 0});
}

void Tracks::Pairing::cut_at_gap(std::optional<int64_t> time, int64_t latest_time) {
  if (!time) return;
  now_ = std::min(*time, latest_time);
  values_.close_all([&](uint32_t type) { cut_value(type); });
  stack_.close_at_gap(tracks_.repairs_, [&](const OpenRegion& open) { close(open, false); });
}

void Tracks::Pairing::finish(int64_t task_end) {
  cut_at_gap(time_before_gap(find_gaps(tracks_.gaps_of_tasks_, track_.task), last_, UINT64_MAX), INT64_MAX);
  now_ = std::max(tracks_.timelines_[id_].last, task_end);
  stack_.close_all(tracks_.repairs_, [&](const OpenRegion& open) { close(open, false); });
  values_.close_all([&](uint32_t type) {
    for (const classic::Event event : {classic::kUnmeasured, classic::Event{type, 0}})
      tracks_.emit(id_, tracks_.timelines_[id_].last, event, false, true);
  });
}

void Tracks::Pairing::add_to_placed(const Span& span, classic::Event event, bool is_key) {
  attributes_.add({span, event, attributes_.size(), is_key});
}

std::optional<classic::Event> Tracks::Pairing::fiber_event() const {
  if (!is_fiber(track_.id) || format::is_span(track_.id)) return std::nullopt;
  if (name_ != 0) return classic::Event{classic::kFiberNameKey, name_};
  return classic::Event{classic::kFiberIdKey, static_cast<int64_t>(track_.id & ~format::kFiberTrackBit)};
}

void Tracks::Pairing::name_fiber() {
  if (const auto fiber = fiber_event()) tracks_.emit(id_, now_, *fiber, false, true);
}

}  // namespace extrae::raw
