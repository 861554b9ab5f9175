#include "offline/read/raw/survey/tracks.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "offline/classic/reserved.h"
#include "offline/read/raw/definitions/open_values.h"

namespace extrae::raw {

using Kind = TrackRecord::Kind;

namespace {

const Gaps& find_gaps(const std::map<uint32_t, Gaps>& gaps, uint32_t key) {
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

}  // namespace

TimelineId Tracks::timeline_for(uint32_t task, uint64_t track, int64_t time, uint32_t source) {
  const auto [entry, is_new] =
      timeline_ids_[{task, source}].try_emplace(track, static_cast<TimelineId>(timelines_.size()));
  if (is_new) timelines_.push_back({.task = task, .id = track, .source = source});
  reach(entry->second, time);
  return entry->second;
}

TimelineId Tracks::timeline_for(const Source& source, uint64_t track, int64_t time) {
  return timeline_for(source.task, track, time, is_fiber(track) ? source.number : kAllSources);
}

void Tracks::add(TrackRecord record) {
  TrackTimeline& timeline = timelines_[record.timeline];
  if (record.kind == Kind::kSpan) timeline.has_spans = true;
  if (is_fiber(timeline.id)) {
    stream_has_fibers_ = true;
  } else {
    tracks_of_stream_.insert(record.timeline);
  }
  record.order = records_->size();
  records_->add(record);
}

void Tracks::end_stream(uint32_t task, const Gaps& gaps) {
  if (!gaps.empty()) {
    for (const TimelineId timeline : tracks_of_stream_) gaps_of_tracks_[timeline].add(gaps);
    if (stream_has_fibers_) gaps_of_fibers_[task].add(gaps);
  }
  tracks_of_stream_ = {};
  stream_has_fibers_ = false;
}

void Tracks::add_gaps_of_task(uint32_t task, const Gaps& gaps) {
  if (!gaps.empty()) gaps_of_tasks_[task].add(gaps);
}

const Gaps& Tracks::gaps_of(TimelineId timeline) const {
  return is_fiber(timelines_[timeline].id) ? find_gaps(gaps_of_fibers_, timelines_[timeline].task)
                                           : find_gaps(gaps_of_tracks_, timeline);
}

void Tracks::reach(TimelineId timeline, int64_t time) {
  timelines_[timeline].first = std::min(timelines_[timeline].first, time);
  timelines_[timeline].last = std::max(timelines_[timeline].last, time);
  earliest_ = std::min(earliest_, time);
  latest_ = std::max(latest_, time);
}

void Tracks::emit(TimelineId timeline, int64_t time, classic::Event event, bool is_integer) {
  reach(timeline, time);
  if (event.type != classic::kUnmeasured.type) types_.insert(event.type);
  events_.add({time, events_.size(), event, timeline, is_integer});
}

void Tracks::finish(Definitions& definitions, std::span<const uint64_t> ends_of_tasks) {
  timeline_ids_.clear();
  Spans spans(sort_memory_);
  Attributes attributes(sort_memory_);
  records_->finish();
  for (io::SpillSorter<TrackRecord>::Reader records(*records_); records.peek() != nullptr;) {
    const auto task_end = static_cast<int64_t>(ends_of_tasks[timelines_[records.peek()->timeline].task]);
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

// Takes the records of one timeline. If it has spans, its other regions become spans too, to be nested with
// them.
void Tracks::pair_ends(io::SpillSorter<TrackRecord>::Reader& records, Definitions& definitions,
                       int64_t task_end, Spans& spans, Attributes& attributes) {
  const TimelineId id = records.peek()->timeline;
  const TrackTimeline timeline = timelines_[id];
  const Gaps& gaps = gaps_of(id);
  const Gaps& all_gaps = find_gaps(gaps_of_tasks_, timeline.task);
  RegionStack stack;
  OpenValues values;
  TrackRecord last;
  int64_t now = 0;
  std::optional<Span> latest;
  const auto close = [&](const OpenRegion& open) {
    timeline.has_spans ? spans.add({id, open.region, open.begin, now}) : emit(id, now, {open.type, 0});
  };
  const auto cut_type = [&](uint32_t type) {
    emit(id, now, classic::kUnmeasured);
    emit(id, now, {type, 0});
  };
  const auto cut = [&](const OpenRegion& open) {
    timeline.has_spans ? spans.add({id, open.region, open.begin, now, 0, false}) : cut_type(open.type);
  };
  const auto cut_at_gap = [&](int64_t time) {
    now = time;
    values.close_all(cut_type);
    stack.close_at_gap(repairs_, cut);
  };
  for (; records.peek() != nullptr && records.peek()->timeline == id; records.pop()) {
    const TrackRecord& record = *records.peek();
    if (const auto time = time_before_gap(gaps, last, record.recorded))
      cut_at_gap(std::min(*time, record.time));
    last = record;
    now = record.time;
    switch (record.kind) {
      case Kind::kEvent:
      case Kind::kInteger:
        if (latest && latest->begin == now && definitions.labels.described_by(record.subject) != 0) {
          attributes.add({*latest, {record.subject, record.value}});
        } else {
          emit(id, now, {record.subject, record.value}, record.kind == Kind::kInteger);
          if (!all_gaps.empty() && record.kind == Kind::kInteger)
            values.apply(definitions, {record.subject, record.value});
        }
        break;
      case Kind::kEnter: {
        const classic::Event event = definitions.regions.event_of(record.subject);
        stack.enter({.region = record.subject, .type = event.type, .begin = now});
        if (!timeline.has_spans) emit(id, now, event);
        break;
      }
      case Kind::kLeave: stack.leave(record.subject, repairs_, close, cut); break;
      case Kind::kSpan:
        latest = {id, record.subject, now, record.value, record.order + 1};
        spans.add(*latest);
        break;
    }
  }
  if (const auto time = time_before_gap(all_gaps, last, UINT64_MAX)) cut_at_gap(*time);
  now = std::max(timeline.last, task_end);
  stack.close_all(repairs_, cut);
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
    const TrackTimeline track = timelines_[span.timeline];
    timelines_.push_back({.task = track.task,
                          .overlap = static_cast<uint32_t>(stacks.size()),
                          .id = track.id,
                          .source = track.source});
    return stacks.emplace_back(SpanStack{static_cast<TimelineId>(timelines_.size() - 1), {}});
  }
  SpanStack& longest =
      *std::ranges::max_element(stacks, {}, [](const SpanStack& stack) { return stack.open.back().end; });
  span.end = longest.open.back().end;
  span.is_measured = false;
  ++cut_spans_;
  return longest;
}

}  // namespace extrae::raw
