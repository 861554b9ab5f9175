#include "offline/write/perfetto/timeline.h"

#include <algorithm>
#include <functional>

#include "offline/model/states.h"
#include "offline/write/perfetto/thread_tracks.h"

namespace extrae::writers::perfetto {
namespace {

constexpr TrackId kNoTrack{};

// Perfetto ignores a deeper beginning but not its end, which would cut the slices around it short.
constexpr uint64_t kMostDepth = 512;

// The order of a thread's tracks. The program's types come between these, by number.
constexpr int32_t kCallRank = -1;
constexpr int32_t kStateRank = 0;
constexpr int32_t kMessageRank = 1;
constexpr int32_t kBuiltInRank = INT32_MAX;

int32_t rank_of(const model::Definition& definition) {
  if (definition.kind == model::Definition::Kind::kCategory) {
    const auto& category = static_cast<const model::Category&>(definition);
    if (category.is_described || is_communication(category.paradigm)) return kCallRank;
  }
  if (definition.origin == model::Origin::kTracer) return kBuiltInRank;
  return static_cast<int32_t>(std::min<int64_t>(int64_t{definition.id} + kMessageRank + 1, kBuiltInRank - 1));
}

}  // namespace

Timeline::Timeline(const model::Header& header, PacketWriter& packets)
    : packets_(packets),
      names_(header, packets),
      groups_(add_thread_tracks(header.topology, packets)),
      state_layers_(groups_.size()),
      message_tracks_(groups_.size(), kNoTrack) {}

TrackId Timeline::add_track(uint32_t thread, const model::Definition& definition) {
  const bool is_library = definition.id == 0 && rank_of(definition) == kCallRank;
  return packets_.add_track(
      {.parent = groups_[thread],
       .kind = definition.kind == model::Definition::Kind::kMetric ? TrackKind::kCounter : TrackKind::kSlices,
       .name = definition.name,
       .description = is_library ? "" : "Event type " + std::to_string(definition.id),
       .rank = rank_of(definition),
       .unit = definition.unit});
}

inline Timeline::Track& Timeline::track_of(uint32_t thread, const model::Definition& definition) {
  const auto [entry, is_new] = tracks_.try_emplace({&definition, thread});
  if (is_new) [[unlikely]]
    entry->second.id = add_track(thread, definition);
  return entry->second;
}

void Timeline::begin(const model::Slice& slice) {
  const model::Category& category = slice.category();
  Track& track = track_of(slice.location.thread,
                          category.track != nullptr && category.nests ? *category.track : category);
  open_.add(slice) = track.depth < kMostDepth ? &track : nullptr;
  if (track.depth == kMostDepth) [[unlikely]] {
    ++too_deep_slices_;
    return;
  }
  ++track.depth;
  const NameId name = names_.of_region(slice.region);
  packets_.begin_slice(
      track.id, slice.begin, name,
      slice.attributes.empty() ? std::span<const Argument>() : names_.arguments_for(slice.attributes));
}

void Timeline::end(const model::Slice& slice, const model::End& end) {
  Track* track = open_[slice];
  if (track == nullptr) return;
  --track->depth;
  const model::Attributes later = slice.later_attributes();
  packets_.end_slice(track->id, end.time,
                     later.empty() ? std::span<const Argument>() : names_.arguments_for(later));
}

void Timeline::metric(model::Location location, uint64_t time, const model::Metric& metric,
                      model::Number value) {
  const TrackId track = track_of(location.thread, metric).id;
  const auto* integer = std::get_if<int64_t>(&value);
  if (integer != nullptr && metric.decimals == 0) {
    packets_.set_counter(track, time, *integer);
  } else {
    packets_.set_counter(track, time, integer != nullptr ? metric.real(*integer) : std::get<double>(value));
  }
}

void Timeline::instant(model::Location location, uint64_t time, model::Region region,
                       model::Attributes attributes) {
  const TrackId track = track_of(location.thread, *region.category).id;
  const NameId name = names_.of_region(region);
  packets_.add_instant(track, time, name, names_.arguments_for(attributes));
}

TrackId Timeline::take_state_layer(uint32_t thread, uint64_t begin, uint64_t end) {
  std::vector<StateLayer>& layers = state_layers_[thread];
  if (!layers.empty() && layers.front().busy_until <= begin) {
    std::ranges::pop_heap(layers, std::greater(), &StateLayer::busy_until);
    layers.back().busy_until = end;
  } else {
    layers.push_back(
        {end,
         packets_.add_track(
             {.parent = groups_[thread], .kind = TrackKind::kLayer, .name = "State", .rank = kStateRank})});
  }
  const TrackId id = layers.back().id;
  std::ranges::push_heap(layers, std::greater(), &StateLayer::busy_until);
  return id;
}

void Timeline::state(const model::State& state) {
  if (state.state == model::kNotCreatedState) return;
  const uint64_t end = std::max(state.begin, state.end);
  const TrackId track = take_state_layer(state.location.thread, state.begin, end);
  packets_.begin_slice(track, state.begin, names_.of_state(state.state));
  packets_.end_slice(track, end);
}

TrackId Timeline::message_track(uint32_t thread) {
  TrackId& id = message_tracks_[thread];
  if (id == kNoTrack) {
    id = packets_.add_track(
        {.parent = groups_[thread], .kind = TrackKind::kSlices, .name = "Messages", .rank = kMessageRank});
  }
  return id;
}

// Perfetto drops an arrow whose end comes before its start.
void Timeline::arrow(const model::Arrow& message) {
  const MessageEnd send{message_track(message.sender.thread), message.sent};
  const MessageEnd receive{message_track(message.receiver.thread), arrivals_.time_of(message)};
  if (message.is_flow) {
    packets_.add_flow(send, receive);
  } else {
    packets_.add_message(send, receive, message.size, message.tag);
  }
}

void Timeline::report(const std::string& output, io::Findings& findings) const {
  if (too_deep_slices_ > 0) {
    findings.warn(output + ": left out " + io::counted(too_deep_slices_, "slice") +
                  " nested deeper than Perfetto's " + std::to_string(kMostDepth) + " levels");
  }
  arrivals_.report(output, findings);
}

}  // namespace extrae::writers::perfetto
