#include "offline/read/raw/survey/tracks.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "offline/classic/keys.h"
#include "offline/classic/reserved.h"
#include "offline/read/raw/definitions/call_attributes.h"
#include "offline/read/raw/survey/track_pairing.h"

namespace extrae::raw {

using Kind = TrackRecord::Kind;

namespace {

constexpr size_t kMostRecentTracks = 4096;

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

void Tracks::name_fiber(const TrackKey& fiber, uint32_t label) {
  records_->add(
      {.track = fiber, .kind = Kind::kName, .value = label, .time = INT64_MIN, .order = records_->size()});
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
  if (event.type != classic::kUnmeasured.type && event.type != outer_call_event(0).type)
    types_.insert(event.type);
  events_.add({time, events_.size(), event, timeline, is_integer, needs_shared_row});
}

void Tracks::finish(Definitions& definitions, std::span<const uint64_t> ends_of_tasks) {
  flush_recent();
  Spans spans(sort_memory_);
  Attributes attributes(sort_memory_);
  records_->finish();
  for (io::SpillSorter<TrackRecord>::Reader records(*records_); records.peek() != nullptr;) {
    const auto task_end = static_cast<int64_t>(ends_of_tasks[records.peek()->track.task]);
    Pairing(*this, records.peek()->track, definitions, spans, attributes).take_all(records, task_end);
  }
  records_ = nullptr;
  spans.finish();
  attributes.finish();
  Attributes::Reader attribute_reader(attributes);
  for (Spans::Reader reader(spans); reader.peek() != nullptr;)
    stack_spans(reader, attribute_reader, definitions);
  events_.finish();
}

void Tracks::close_span(TimelineId timeline, const OpenSpan& span, Definitions& definitions) {
  for (const classic::Event& event : span.late_attributes) emit(timeline, span.end, event);
  if (!span.is_measured) emit(timeline, span.end, classic::kUnmeasured);
  emit(timeline, span.end, {definitions.regions.event_of(span.region).type, 0});
  for (const uint32_t type : span.attribute_types) emit(timeline, span.end, {type, 0});
}

// Takes the spans of one timeline. A span does not include its end, so one that begins there follows it.
void Tracks::stack_spans(Spans::Reader& spans, Attributes::Reader& attributes, Definitions& definitions) {
  const TimelineId id = spans.peek()->timeline;
  std::vector<SpanStack> stacks{{id, {}}};
  const auto close_until = [&](int64_t time) {
    for (auto& [timeline, open] : stacks) {
      for (; !open.empty() && open.back().end <= time; open.pop_back())
        close_span(timeline, open.back(), definitions);
    }
  };
  for (; spans.peek() != nullptr && spans.peek()->timeline == id; spans.pop()) {
    Span span = *spans.peek();
    close_until(span.begin);
    SpanStack& stack = stack_for(span, stacks);
    stack.open.push_back({span, {}, {}});
    emit(stack.timeline, span.begin, definitions.regions.event_of(span.region));
    for (; attributes.peek() != nullptr && attributes.peek()->span.order == span.order; attributes.pop()) {
      const classic::Event event = attributes.peek()->event;
      if (attributes.peek()->is_late) {
        stack.open.back().late_attributes.push_back(event);
        continue;
      }
      emit(stack.timeline, span.begin, event, false,
           event.type == classic::kFiberIdKey || event.type == classic::kFiberNameKey);
      if (!attributes.peek()->is_key) stack.open.back().attribute_types.push_back(event.type);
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
    const TrackTimeline first = timelines_[span.timeline];
    timelines_.edit(id) = {
        .track = first.track, .overlap = static_cast<uint32_t>(stacks.size()), .is_named = first.is_named};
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
