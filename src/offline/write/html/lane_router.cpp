#include "offline/write/html/lane_router.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/model/process_slice.h"
#include "offline/model/states.h"

namespace extrae::writers::html {
namespace {

constexpr uint32_t kMostDepth = 512;
constexpr uint32_t kMostLanes = 2'000'000;

}  // namespace

LaneRouter::Track& LaneRouter::track_of(LanePlace place) {
  return tracks_.try_emplace(uint64_t{place.thread} << 32 | place.track, Track{place}).first->second;
}

inline LaneRouter::Source& LaneRouter::source_of(uint32_t thread, uint32_t type) {
  Source& source = sources_[uint64_t{thread} << 32 | type];
  if (source.style == nullptr) [[unlikely]] {
    source.style = &styles_.of_type(type);
    source.track = &track_of({thread, source.style->track});
  }
  return source;
}

// The depth is at most one more than any so far.
inline LaneRouter::Lane& LaneRouter::lane_of(Track& track, uint32_t depth) {
  if (depth == track.lanes.size()) [[unlikely]] {
    if (lane_count_ == kMostLanes) {
      throw io::Error(
          fmt::format("cannot write {}: its timeline would have over {} lines; choose tasks or types with "
                      "`extrae filter`",
                      output_, kMostLanes));
    }
    lanes_.add_lane(track.place);
    track.lanes.push_back({lane_count_++});
  }
  return track.lanes[depth];
}

inline void LaneRouter::begin_slice(Source& source, uint64_t time, std::span<const model::Event> attributes) {
  Track& track = *source.track;
  source.depths.push_back(track.first_free);
  if (track.first_free == kMostDepth) [[unlikely]] {
    ++too_deep_slices_;
    return;
  }
  Lane& lane = lane_of(track, track.first_free);
  lane.is_open = true;
  lane.time = time;
  lane.attributes.assign(attributes.begin(), attributes.end());
  while (track.first_free < track.lanes.size() && track.lanes[track.first_free].is_open) ++track.first_free;
}

inline void LaneRouter::end_slice(Source& source, uint64_t time, int64_t value) {
  const uint32_t depth = source.depths.back();
  source.depths.pop_back();
  if (depth == kMostDepth) return;
  Lane& lane = source.track->lanes[depth];
  lane.is_open = false;
  source.track->first_free = std::min(source.track->first_free, depth);
  lanes_.slice(lane.number, {lane.time, time, {source.style->index, value}, lane.attributes});
}

inline void LaneRouter::add_event(Source& source, uint64_t time, int64_t value,
                                  std::span<const model::Event> attributes) {
  const Style& style = *source.style;
  if (style.is_only_attribute) return;  // the end of an attribute, which its slice's end implies
  if (style.shape == analysis::Shape::kCounter) {
    lanes_.sample(lane_of(*source.track, 0).number, time, quantity_of(style, value));
  } else if (style.shape == analysis::Shape::kInstant) {
    lanes_.slice(lane_of(*source.track, 0).number, {time, time, {style.index, value}, attributes});
  } else {
    source.open.apply(
        style.shape, value, repairs_, [&](int64_t ended) { end_slice(source, time, ended); },
        [&](int64_t) { begin_slice(source, time, attributes); });
  }
}

// Takes the events until the next that may have attributes of its own, and returns how many.
size_t LaneRouter::take_attributes(uint32_t thread, uint64_t time, const Style& owner,
                                   std::span<const model::Event> events) {
  attributes_.clear();
  size_t count = 0;
  for (const model::Event& event : events) {
    const Style& style = styles_.of_type(event.type);
    if (style.takes != 0) break;
    ++count;
    if (style.part_of == owner.takes) {
      attributes_.push_back(event);
    } else {
      add_event(source_of(thread, event.type), time, event.value);
    }
  }
  return count;
}

void LaneRouter::events(model::Location location, uint64_t time, std::span<const model::Event> events) {
  while (!events.empty()) {
    const model::Event& event = events.front();
    events = events.subspan(1);
    Source& source = source_of(location.thread, event.type);
    if (source.style->takes != 0 && event.value != 0) {
      events = events.subspan(take_attributes(location.thread, time, *source.style, events));
      add_event(source, time, event.value, attributes_);
    } else {
      add_event(source, time, event.value);
    }
  }
}

void LaneRouter::state(const model::State& state) {
  if (state.state == model::kNotCreatedState) return;
  Track& track = track_of({state.location.thread, Styles::kStates});
  const auto is_free = [&](const Lane& lane) { return lane.time <= state.begin; };
  const auto depth = static_cast<uint32_t>(std::ranges::find_if(track.lanes, is_free) - track.lanes.begin());
  if (depth == kMostDepth) {
    ++too_deep_slices_;
    return;
  }
  Lane& lane = lane_of(track, depth);
  lane.time = std::max(state.begin, state.end);
  lanes_.slice(lane.number, {state.begin, lane.time, {Styles::kStates, state.state}});
}

void LaneRouter::message(const model::Message& message) {
  model::Message forwards = message;
  forwards.received = arrivals_.time_of(message);
  lanes_.arrow(forwards);
}

void LaneRouter::route(model::Trace& trace, Styles& styles, LaneSink& lanes, const std::string& output,
                       io::Findings& findings) {
  LaneRouter router(styles, lanes, output);
  trace.replay(router);
  for (auto& entry : router.sources_) {
    Source& source = entry.second;
    analysis::SliceRepairs unreported;
    source.open.close_all(
        analysis::is_process_slice(static_cast<uint32_t>(entry.first)) ? unreported : router.repairs_,
        [&](int64_t value) { router.end_slice(source, trace.header().duration, value); });
  }
  analysis::report(router.repairs_, output, findings);
  if (router.too_deep_slices_ > 0) {
    findings.warn(fmt::format("{}: left out {} nested deeper than {} levels", output,
                              io::counted(router.too_deep_slices_, "slice"), kMostDepth));
  }
  router.arrivals_.report(output, findings);
}

}  // namespace extrae::writers::html
