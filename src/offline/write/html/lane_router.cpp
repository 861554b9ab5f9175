#include "offline/write/html/lane_router.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/model/states.h"

namespace extrae::writers::html {
namespace {

constexpr uint32_t kMostDepth = 512;
constexpr uint32_t kMostLanes = 2'000'000;

}  // namespace

LaneRouter::Track& LaneRouter::track_of(LanePlace place) {
  return tracks_.try_emplace(uint64_t{place.thread} << 32 | place.track, Track{place}).first->second;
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

void LaneRouter::begin(const model::Slice& slice) {
  const Style& style = styles_.of(slice.category());
  Track& track = track_of({slice.location.thread, style.track});
  open_.add(slice) = {&track, style.index, track.first_free};
  if (track.first_free == kMostDepth) [[unlikely]] {
    ++too_deep_slices_;
    return;
  }
  lane_of(track, track.first_free).is_open = true;
  while (track.first_free < track.lanes.size() && track.lanes[track.first_free].is_open) ++track.first_free;
}

void LaneRouter::end(const model::Slice& slice, const model::End& end) {
  const auto [track, style, depth] = open_[slice];
  if (depth == kMostDepth) return;
  track->lanes[depth].is_open = false;
  track->first_free = std::min(track->first_free, depth);
  // The page's outline lists the keys, and is written before its lanes.
  for (const model::Attribute& attribute : slice.attributes) styles_.of(*attribute.key);
  lanes_.slice(track->lanes[depth].number,
               {slice.begin, end.time, {style, slice.region.id}, slice.attributes});
}

void LaneRouter::metric(model::Location location, uint64_t time, const model::Metric& metric,
                        model::Number value) {
  const auto* integer = std::get_if<int64_t>(&value);
  lanes_.sample(lane_of(track_of({location.thread, styles_.of(metric).index}), 0).number, time,
                integer != nullptr ? metric.real(*integer) : std::get<double>(value));
}

void LaneRouter::instant(model::Location location, uint64_t time, model::Region region,
                         model::Attributes attributes) {
  const uint32_t style = styles_.of(*region.category).index;
  for (const model::Attribute& attribute : attributes) styles_.of(*attribute.key);
  lanes_.slice(lane_of(track_of({location.thread, style}), 0).number,
               {time, time, {style, region.id}, attributes});
}

void LaneRouter::state(const model::State& state) {
  if (state.state == model::kNotCreatedState) return;
  Track& track = track_of({state.location.thread, Styles::kStates});
  const auto is_free = [&](const Lane& lane) { return lane.busy_until <= state.begin; };
  const auto depth = static_cast<uint32_t>(std::ranges::find_if(track.lanes, is_free) - track.lanes.begin());
  if (depth == kMostDepth) {
    ++too_deep_slices_;
    return;
  }
  Lane& lane = lane_of(track, depth);
  lane.busy_until = std::max(state.begin, state.end);
  lanes_.slice(lane.number, {state.begin, lane.busy_until, {Styles::kStates, state.state}});
}

void LaneRouter::arrow(const model::Arrow& message) {
  model::Arrow forwards = message;
  forwards.received = arrivals_.time_of(message);
  lanes_.arrow(forwards);
}

void LaneRouter::route(model::Trace& trace, Styles& styles, LaneSink& lanes, const std::string& output,
                       io::Findings& findings) {
  LaneRouter router(styles, lanes, output);
  trace.replay(router).report(output, findings);
  if (router.too_deep_slices_ > 0) {
    findings.warn(fmt::format("{}: left out {} nested deeper than {} levels", output,
                              io::counted(router.too_deep_slices_, "slice"), kMostDepth));
  }
  router.arrivals_.report(output, findings);
}

}  // namespace extrae::writers::html
