#include "offline/read/raw/survey/tracks.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "offline/classic/reserved.h"
#include "offline/read/raw/definitions/open_values.h"

namespace extrae::raw {

using Kind = TrackRecord::Kind;

namespace {

constexpr size_t kMostRecentTracks = 4096;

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

template <typename Close, typename Cut>
void leave_region(RegionStack& stack, const TrackRecord& record, const Regions& regions,
                  RegionRepairs& repairs, Close close, Cut cut) {
  if (!stack.leave(record.subject, static_cast<uint32_t>(record.value), repairs, close, cut)) return;
  const classic::Event event = regions.event_of(record.subject);
  repairs.overlapping.emplace(event.type, event.value);
}

}  // namespace

void Tracks::flush_recent() {
  for (const TrackKey& track : recent_with_spans_)
    records_->add({.track = track, .kind = Kind::kHasSpans, .time = INT64_MIN});
  for (const auto& [track, reference] : recent_references_) records_->add(reference);
  recent_with_spans_.clear();
  recent_references_.clear();
}

uint32_t Tracks::refer_to(const TrackKey& track, int64_t time) {
  if (recent_references_.size() == kMostRecentTracks) flush_recent();
  const auto [entry, is_new] = recent_references_.try_emplace(
      track, TrackRecord{track, Kind::kReference, reference_count_, time, time});
  reference_count_ += is_new ? 1 : 0;
  if (reference_count_ == kTrackReferenceBit) throw io::Error("too many arrows begin or end on fibers");
  TrackRecord& reference = entry->second;
  reference.time = std::min(reference.time, time);
  reference.value = std::max(reference.value, time);
  return reference.subject;
}

void Tracks::add(TrackRecord record) {
  if (recent_with_spans_.size() == kMostRecentTracks) flush_recent();
  if (record.kind == Kind::kSpan) recent_with_spans_.insert(record.track);
  if (is_fiber(record.track.id)) {
    stream_has_fibers_ = true;
  } else {
    tracks_of_stream_.insert(record.track.id);
  }
  record.order = records_->size();
  records_->add(record);
}

void Tracks::end_stream(uint32_t task, const Gaps& gaps) {
  if (!gaps.empty()) {
    for (const uint64_t id : tracks_of_stream_) gaps_of_tracks_[{.task = task, .id = id}].add(gaps);
    if (stream_has_fibers_) gaps_of_fibers_[task].add(gaps);
  }
  tracks_of_stream_ = {};
  stream_has_fibers_ = false;
}

void Tracks::add_gaps_of_task(uint32_t task, const Gaps& gaps) {
  if (!gaps.empty()) gaps_of_tasks_[task].add(gaps);
}

void Tracks::reach(TimelineId id, int64_t time) {
  TrackTimeline& timeline = timelines_.edit(id);
  timeline.first = std::min(timeline.first, time);
  timeline.last = std::max(timeline.last, time);
  earliest_ = std::min(earliest_, time);
  latest_ = std::max(latest_, time);
}

void Tracks::emit(TimelineId timeline, int64_t time, classic::Event event, bool is_integer,
                  bool needs_shared_row) {
  reach(timeline, time);
  if (event.type != classic::kUnmeasured.type) types_.insert(event.type);
  events_.add({time, events_.size(), event, timeline, is_integer, needs_shared_row});
}

void Tracks::finish(Definitions& definitions, std::span<const uint64_t> ends_of_tasks) {
  flush_recent();
  Spans spans(sort_memory_);
  Attributes attributes(sort_memory_);
  records_->finish();
  for (io::SpillSorter<TrackRecord>::Reader records(*records_); records.peek() != nullptr;) {
    const auto task_end = static_cast<int64_t>(ends_of_tasks[records.peek()->track.task]);
    pair_ends(records, definitions, task_end, spans, attributes);
  }
  records_ = nullptr;
  spans.finish();
  attributes.finish();
  Attributes::Reader attribute_reader(attributes);
  for (Spans::Reader reader(spans); reader.peek() != nullptr;)
    stack_spans(reader, attribute_reader, definitions);
  events_.finish();
}

// Takes the records of one track, and gives it a timeline. If it has spans, its other regions become spans
// too, to be nested with them.
void Tracks::pair_ends(io::SpillSorter<TrackRecord>::Reader& records, Definitions& definitions,
                       int64_t task_end, Spans& spans, Attributes& attributes) {
  const TrackKey track = records.peek()->track;
  const bool has_spans = records.peek()->kind == Kind::kHasSpans;
  const TimelineId id = timelines_.size();
  timelines_.edit(id) = {track};
  fiber_count_ += static_cast<uint64_t>(is_fiber(track.id));
  const Gaps& gaps =
      is_fiber(track.id) ? find_gaps(gaps_of_fibers_, track.task) : find_gaps(gaps_of_tracks_, track);
  const Gaps& all_gaps = find_gaps(gaps_of_tasks_, track.task);
  RegionStack stack;
  OpenValues values;
  TrackRecord last;
  int64_t now = 0;
  std::optional<Span> latest;
  const auto close = [&](const OpenRegion& open) {
    has_spans ? spans.add({id, open.region, open.begin, now}) : emit(id, now, {open.type, 0});
  };
  const auto cut_type = [&](uint32_t type) {
    emit(id, now, classic::kUnmeasured);
    emit(id, now, {type, 0});
  };
  const auto cut = [&](const OpenRegion& open) {
    has_spans ? spans.add({id, open.region, open.begin, now, 0, false}) : cut_type(open.type);
  };
  const auto cut_at_gap = [&](std::optional<int64_t> time, int64_t latest_time) {
    if (!time) return;
    now = std::min(*time, latest_time);
    values.close_all(cut_type);
    stack.close_at_gap(repairs_, cut);
  };
  const auto take_event = [&](const TrackRecord& record) {
    const classic::Event event{record.subject, record.value};
    if (latest && latest->begin == now && definitions.labels.described_by(event.type) != 0) {
      attributes.add({*latest, event});
      return;
    }
    emit(id, now, event, record.kind == Kind::kInteger);
    if (record.kind == Kind::kInteger) values.apply(definitions, event);
  };
  for (; records.peek() != nullptr && records.peek()->track == track; records.pop()) {
    const TrackRecord& record = *records.peek();
    if (record.kind == Kind::kHasSpans) continue;
    reach(id, record.time);
    if (record.kind == Kind::kReference) {
      reach(id, record.value);
      timeline_of_reference_.edit(record.subject) = id;
      continue;
    }
    cut_at_gap(time_before_gap(gaps, last, record.recorded), record.time);
    last = record;
    now = record.time;
    switch (record.kind) {
      case Kind::kEvent:
      case Kind::kInteger: take_event(record); break;
      case Kind::kEnter: {
        const classic::Event event = definitions.regions.event_of(record.subject);
        stack.enter({.region = record.subject,
                     .type = event.type,
                     .begin = now,
                     .call = static_cast<uint32_t>(record.value)});
        if (!has_spans) emit(id, now, event);
        break;
      }
      case Kind::kLeave: leave_region(stack, record, definitions.regions, repairs_, close, cut); break;
      case Kind::kSpan:
        latest = {id, record.subject, now, record.value, record.order + 1};
        spans.add(*latest);
        break;
      default: break;
    }
  }
  cut_at_gap(time_before_gap(all_gaps, last, UINT64_MAX), INT64_MAX);
  now = std::max(timelines_[id].last, task_end);
  stack.close_all(repairs_, cut);
  values.close_all([&](uint32_t type) {
    for (const classic::Event event : {classic::kUnmeasured, classic::Event{type, 0}})
      emit(id, timelines_[id].last, event, false, true);
  });
}

// Takes the spans of one timeline. A span does not include its end, so one that begins there follows it.
void Tracks::stack_spans(Spans::Reader& spans, Attributes::Reader& attributes, Definitions& definitions) {
  const TimelineId id = spans.peek()->timeline;
  std::vector<SpanStack> stacks{{id, {}}};
  const auto close_until = [&](int64_t time) {
    for (auto& [timeline, open] : stacks) {
      for (; !open.empty() && open.back().end <= time; open.pop_back()) {
        if (!open.back().is_measured) emit(timeline, open.back().end, classic::kUnmeasured);
        emit(timeline, open.back().end, {definitions.regions.event_of(open.back().region).type, 0});
        for (const uint32_t type : open.back().attribute_types) emit(timeline, open.back().end, {type, 0});
      }
    }
  };
  for (; spans.peek() != nullptr && spans.peek()->timeline == id; spans.pop()) {
    Span span = *spans.peek();
    close_until(span.begin);
    SpanStack& stack = stack_for(span, stacks);
    stack.open.push_back({span, {}});
    emit(stack.timeline, span.begin, definitions.regions.event_of(span.region));
    for (; attributes.peek() != nullptr && attributes.peek()->span.order == span.order; attributes.pop()) {
      emit(stack.timeline, span.begin, attributes.peek()->event);
      stack.open.back().attribute_types.push_back(attributes.peek()->event.type);
    }
  }
  close_until(INT64_MAX);
}

// Inside the latest span that holds it; else on a free timeline; else on a new one; else cut to fit.
Tracks::SpanStack& Tracks::stack_for(Span& span, std::vector<SpanStack>& stacks) {
  SpanStack* holder = nullptr;
  for (SpanStack& stack : stacks) {
    if (stack.open.empty() || stack.open.back().end < span.end) continue;
    if (holder == nullptr || stack.open.back().begin > holder->open.back().begin) holder = &stack;
  }
  if (holder != nullptr) return *holder;
  const auto free = std::ranges::find_if(stacks, [](const SpanStack& stack) { return stack.open.empty(); });
  if (free != stacks.end()) return *free;
  if (stacks.size() < kMostTimelinesPerTrack) {
    const TimelineId id = timelines_.size();
    const TrackKey track = timelines_[span.timeline].track;
    timelines_.edit(id) = {.track = track, .overlap = static_cast<uint32_t>(stacks.size())};
    return stacks.emplace_back(SpanStack{id, {}});
  }
  SpanStack& longest =
      *std::ranges::max_element(stacks, {}, [](const SpanStack& stack) { return stack.open.back().end; });
  span.end = longest.open.back().end;
  span.is_measured = false;
  ++cut_spans_;
  return longest;
}

}  // namespace extrae::raw
