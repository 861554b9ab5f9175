#include "merge/tracks.h"

#include <algorithm>
#include <optional>

namespace extrae::merge {

using Kind = TrackRecord::Kind;

LaneId Tracks::lane_for(uint32_t task, uint64_t track, int64_t time) {
  if (task >= lanes_of_tasks_.size()) lanes_of_tasks_.resize(size_t{task} + 1);
  const auto [entry, is_new] = lanes_of_tasks_[task].try_emplace(track, static_cast<LaneId>(lanes_.size()));
  if (is_new) lanes_.push_back({.task = task, .id = track});
  reach(entry->second, time);
  return entry->second;
}

void Tracks::add(TrackRecord record) {
  if (record.kind == Kind::kSpan) lanes_[record.lane].has_spans = true;
  record.order = records_->size();
  records_->add(record);
}

void Tracks::reach(LaneId lane, int64_t time) {
  lanes_[lane].first = std::min(lanes_[lane].first, time);
  lanes_[lane].last = std::max(lanes_[lane].last, time);
  earliest_ = std::min(earliest_, time);
  latest_ = std::max(latest_, time);
}

void Tracks::emit(LaneId lane, int64_t time, model::Event event, bool is_integer) {
  reach(lane, time);
  types_.insert(event.type);
  events_.add({time, events_.size(), event, lane, is_integer});
}

void Tracks::finish(Definitions& definitions, std::span<const uint64_t> ends_of_tasks) {
  lanes_of_tasks_.clear();
  Spans spans(sort_memory_);
  Attributes attributes(sort_memory_);
  records_->finish();
  for (io::SpillSorter<TrackRecord>::Reader records(*records_); records.peek() != nullptr;) {
    const auto task_end = static_cast<int64_t>(ends_of_tasks[lanes_[records.peek()->lane].task]);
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

// Takes the records of one lane. If it has spans, its other regions become spans too, to be nested with them.
void Tracks::pair_ends(io::SpillSorter<TrackRecord>::Reader& records, Definitions& definitions,
                       int64_t task_end, Spans& spans, Attributes& attributes) {
  const LaneId id = records.peek()->lane;
  const TrackLane lane = lanes_[id];
  RegionStack stack;
  int64_t now = 0;
  std::optional<Span> latest;
  const auto close = [&](const OpenRegion& open) {
    if (lane.has_spans) {
      spans.add({id, open.region, open.begin, now});
    } else {
      emit(id, now, {open.type, 0});
    }
  };
  for (; records.peek() != nullptr && records.peek()->lane == id; records.pop()) {
    const TrackRecord& record = *records.peek();
    now = record.time;
    switch (record.kind) {
      case Kind::kEvent:
      case Kind::kInteger:
        if (latest && latest->begin == now && definitions.labels.described_by(record.subject) != 0) {
          attributes.add({*latest, {record.subject, record.value}});
        } else {
          emit(id, now, {record.subject, record.value}, record.kind == Kind::kInteger);
        }
        break;
      case Kind::kEnter: {
        const model::Event event = region_event(definitions, lane.task, record.subject);
        stack.enter({.region = record.subject, .type = event.type, .begin = now});
        if (!lane.has_spans) emit(id, now, event);
        break;
      }
      case Kind::kLeave: stack.leave(record.subject, repairs_, close); break;
      case Kind::kSpan:
        latest = {id, record.subject, now, record.value, record.order + 1};
        spans.add(*latest);
        break;
    }
  }
  now = std::max(lane.last, task_end);
  stack.close_all(repairs_, close);
}

// Takes the spans of one lane. A span does not include its end, so one that begins there follows it.
void Tracks::stack_spans(Spans::Reader& spans, Attributes::Reader& attributes, Definitions& definitions) {
  const LaneId id = spans.peek()->lane;
  const uint32_t task = lanes_[id].task;
  std::vector<Layer> layers{{id, {}}};
  const auto close_until = [&](int64_t time) {
    for (auto& [lane, open] : layers) {
      for (; !open.empty() && open.back().end <= time; open.pop_back()) {
        emit(lane, open.back().end, {region_event(definitions, task, open.back().region).type, 0});
        for (const uint32_t type : open.back().attribute_types) emit(lane, open.back().end, {type, 0});
      }
    }
  };
  for (; spans.peek() != nullptr && spans.peek()->lane == id; spans.pop()) {
    Span span = *spans.peek();
    close_until(span.begin);
    Layer& layer = layer_for(span, layers);
    layer.open.push_back({span, {}});
    emit(layer.lane, span.begin, region_event(definitions, task, span.region));
    for (; attributes.peek() != nullptr && attributes.peek()->span.order == span.order; attributes.pop()) {
      emit(layer.lane, span.begin, attributes.peek()->event);
      layer.open.back().attribute_types.push_back(attributes.peek()->event.type);
    }
  }
  close_until(INT64_MAX);
}

// Inside the latest span that holds it; else on a free layer; else on a new one; else cut to fit.
Tracks::Layer& Tracks::layer_for(Span& span, std::vector<Layer>& layers) {
  Layer* holder = nullptr;
  for (Layer& layer : layers) {
    if (layer.open.empty() || layer.open.back().end < span.end) continue;
    if (holder == nullptr || layer.open.back().begin > holder->open.back().begin) holder = &layer;
  }
  if (holder != nullptr) return *holder;
  const auto free = std::ranges::find_if(layers, [](const Layer& layer) { return layer.open.empty(); });
  if (free != layers.end()) return *free;
  if (layers.size() < kMostLayers) {
    const TrackLane track = lanes_[span.lane];
    lanes_.push_back({.task = track.task, .layer = static_cast<uint32_t>(layers.size()), .id = track.id});
    return layers.emplace_back(Layer{static_cast<LaneId>(lanes_.size() - 1), {}});
  }
  Layer& longest =
      *std::ranges::max_element(layers, {}, [](const Layer& layer) { return layer.open.back().end; });
  span.end = longest.open.back().end;
  ++cut_spans_;
  return longest;
}

}  // namespace extrae::merge
