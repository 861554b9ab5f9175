#include "offline/write/perfetto/timeline.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "offline/model/process_slice.h"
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

int32_t rank_of_program_type(uint32_t type) {
  return static_cast<int32_t>(std::min<int64_t>(int64_t{type} + kMessageRank + 1, kBuiltInRank - 1));
}

}  // namespace

Timeline::Timeline(const model::Header& header, const analysis::Presentation& presentation,
                   PacketWriter& packets)
    : header_(header),
      presentation_(presentation),
      packets_(packets),
      names_(presentation, packets),
      groups_(add_thread_tracks(header.topology, packets)),
      state_layers_(groups_.size()),
      message_tracks_(groups_.size(), kNoTrack),
      call_tracks_(groups_.size()) {
  for (const auto& [number, type] : header.types) {
    if (type.describes != 0) described_types_.insert(type.describes);
  }
}

const Timeline::TypeStyle& Timeline::style_of(uint32_t type) {
  if (const auto known = styles_.find(type); known != styles_.end()) return known->second;
  TypeStyle style{.shape = presentation_.shape_of(type), .rank = rank_of_program_type(type), .divisor = 1};
  if (const auto defined = header_.types.find(type); defined != header_.types.end()) {
    if (defined->second.is_built_in) style.rank = kBuiltInRank;
    style.divisor = std::pow(10.0, defined->second.decimals);
    style.is_real = defined->second.is_real;
    style.unit = defined->second.unit;
    style.describes = defined->second.describes;
    if (style.describes != 0)
      style.argument_name =
          presentation_.type_name(type) + (style.unit.empty() ? "" : " (" + defined->second.unit + ")");
    // The user may have chosen other shapes.
    const uint32_t other = defined->second.shares_track_of;
    if (other != 0 && style.shape == analysis::Shape::kSlices && presentation_.shape_of(other) == style.shape)
      style.shares_track_of = other;
  }
  style.is_described = described_types_.contains(type);
  if (style.is_described) style.rank = kCallRank;
  // Only in a recording are the calls regions, which are known to nest across their types.
  style.is_call = model::is_call_type(type) && style.shape == analysis::Shape::kNested &&
                  !header_.mpi.communicators.empty();
  return styles_[type] = style;
}

TrackId Timeline::call_track(uint32_t thread, model::Paradigm paradigm) {
  TrackId& id = call_tracks_[thread][static_cast<size_t>(paradigm)];
  if (id == kNoTrack) {
    id = packets_.add_track({.parent = groups_[thread],
                             .kind = TrackKind::kSlices,
                             .name = info(paradigm).name,
                             .rank = kCallRank});
  }
  return id;
}

Timeline::TypeTrack Timeline::new_type_track(uint32_t thread, uint32_t type) {
  const TypeStyle& style = style_of(type);
  if (const auto paradigm = model::paradigm_of(type); paradigm && style.is_call)
    return {.id = call_track(thread, *paradigm), .style = &style};
  if (style.describes != 0) return {.id = kNoTrack, .style = &style};
  const auto add_track = [&](uint32_t owner) -> TypeTrack {
    const TypeStyle& own = style_of(owner);
    const TrackId id = packets_.add_track(
        {.parent = groups_[thread],
         .kind = own.shape == analysis::Shape::kCounter ? TrackKind::kCounter : TrackKind::kSlices,
         .name = presentation_.type_name(owner),
         .description = "Event type " + std::to_string(owner),
         .rank = own.rank,
         .unit = own.unit});
    return {.id = id, .style = &own};
  };
  if (style.shares_track_of == 0) return add_track(type);
  const uint64_t key = uint64_t{thread} << 32 | style.shares_track_of;
  if (!type_tracks_.contains(key)) type_tracks_.emplace(key, add_track(style.shares_track_of));
  return {.id = type_tracks_.at(key).id, .style = &style};
}

inline Timeline::TypeTrack& Timeline::type_track(uint32_t thread, uint32_t type) {
  const uint64_t key = uint64_t{thread} << 32 | type;
  const auto known = type_tracks_.find(key);
  if (known != type_tracks_.end()) [[likely]]
    return known->second;
  return type_tracks_.emplace(key, new_type_track(thread, type)).first->second;
}

inline void Timeline::begin_slice(TypeTrack& track, uint64_t time, const model::Event& event) {
  if (track.stack->depth++ >= kMostDepth) [[unlikely]] {
    ++too_deep_slices_;
  } else if (track.style->is_call) {
    packets_.begin_call(track.id, time, names_.of_value(event.type, event.value), arguments_);
  } else if (track.style->is_described) {
    packets_.begin_slice(track.id, time, names_.of_value(event.type, event.value), attributes_);
  } else {
    packets_.begin_slice(track.id, time, names_.of_value(event.type, event.value));
  }
}

inline void Timeline::end_slice(TypeTrack& track, uint64_t time) {
  if (--track.stack->depth < kMostDepth) packets_.end_slice(track.id, time);
}

inline void Timeline::update_slices(TypeTrack& track, uint64_t time, const model::Event& event) {
  if (track.stack == nullptr) {
    if (spare_stacks_.empty()) spare_stacks_.push_back(std::make_unique<Stack>());
    track.stack = std::move(spare_stacks_.back());
    spare_stacks_.pop_back();
  }
  track.stack->open.apply(
      track.style->shape, event.value, repairs_, [&](int64_t) { end_slice(track, time); },
      [&](int64_t) { begin_slice(track, time, event); });
  if (track.stack->open.empty()) spare_stacks_.push_back(std::move(track.stack));
}

inline void Timeline::add_event(TypeTrack& track, uint64_t time, const model::Event& event) {
  const TypeStyle& style = *track.style;
  if (style.describes != 0) return;  // the end of an attribute, which its slice's end implies
  if (style.shape == analysis::Shape::kInstant) {
    packets_.add_instant(track.id, time, names_.of_value(event.type, event.value));
  } else if (style.shape != analysis::Shape::kCounter) {
    update_slices(track, time, event);
  } else if (style.is_real) {
    packets_.set_counter(track.id, time, model::real_value(event.value));
  } else if (style.divisor == 1) {
    packets_.set_counter(track.id, time, event.value);
  } else {
    packets_.set_counter(track.id, time, static_cast<double>(event.value) / style.divisor);
  }
}

// The first event enters a call. Takes all until the next that enters or leaves one, and returns how many.
size_t Timeline::add_call(uint32_t thread, uint64_t time, std::span<const model::Event> events) {
  arguments_.clear();
  size_t count = 1;
  for (; count < events.size() && !model::is_call_type(events[count].type); ++count) {
    const model::Event& event = events[count];
    const std::optional<uint32_t> parameter = analysis::mpi_parameter_of(event.type);
    if (parameter && arguments_.size() < PacketWriter::kMostArguments) {
      arguments_.push_back({*parameter, event.value});
    } else {
      add_event(type_track(thread, event.type), time, event);
    }
  }
  add_event(type_track(thread, events.front().type), time, events.front());
  return count;
}

// The first event begins the slice. Takes it and the attributes after it, and returns how many.
size_t Timeline::add_described_slice(TypeTrack& track, uint64_t time, std::span<const model::Event> events) {
  attributes_.clear();
  for (const model::Event& event : events.subspan(1)) {
    const TypeStyle& style = style_of(event.type);
    if (style.describes != events.front().type) break;
    SliceArgument& attribute = attributes_.emplace_back(SliceArgument{style.argument_name, event.value});
    if (style.shape != analysis::Shape::kCounter) {
      attribute.value = presentation_.value_name(event.type, event.value);
    } else if (style.divisor != 1) {
      attribute.value = static_cast<double>(event.value) / style.divisor;
    }
  }
  add_event(track, time, events.front());
  return attributes_.size() + 1;
}

void Timeline::events(model::Location location, uint64_t time, std::span<const model::Event> events) {
  while (!events.empty()) {
    const model::Event& event = events.front();
    TypeTrack& track = type_track(location.thread, event.type);
    if (track.style->is_call && event.value != 0) [[unlikely]] {
      events = events.subspan(add_call(location.thread, time, events));
    } else if (track.style->is_described && event.value != 0) [[unlikely]] {
      events = events.subspan(add_described_slice(track, time, events));
    } else {
      add_event(track, time, event);
      events = events.subspan(1);
    }
  }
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
void Timeline::message(const model::Message& message) {
  const MessageEnd send{message_track(message.sender.thread), message.sent};
  const MessageEnd receive{message_track(message.receiver.thread), arrivals_.time_of(message)};
  if (message.is_flow) {
    packets_.add_flow(send, receive);
  } else {
    packets_.add_message(send, receive, message.size, message.tag);
  }
}

void Timeline::finish(const std::string& output, io::Findings& findings) {
  for (auto& entry : type_tracks_) {
    TypeTrack& track = entry.second;
    if (track.stack == nullptr) continue;
    analysis::SliceRepairs unreported;
    track.stack->open.close_all(
        analysis::is_process_slice(static_cast<uint32_t>(entry.first)) ? unreported : repairs_,
        [&](int64_t) { end_slice(track, header_.duration); });
  }
  analysis::report(repairs_, output, findings);
  if (too_deep_slices_ > 0) {
    findings.warn(output + ": left out " + io::counted(too_deep_slices_, "slice") +
                  " nested deeper than Perfetto's " + std::to_string(kMostDepth) + " levels");
  }
  arrivals_.report(output, findings);
}

}  // namespace extrae::writers::perfetto
