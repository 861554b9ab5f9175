#include "offline/read/raw/rows/track_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>

#include "offline/io/findings.h"
#include "offline/io/text.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

struct Series {
  TrackKey track;  // of its first timeline
  uint32_t overlap;
  uint32_t count = 1;
  bool has_own_row = false;
};

struct NumberedTimeline {
  TrackTimeline timeline;
  TimelineId id;

  auto order() const {
    const TrackKey& track = timeline.track;
    return std::tie(track.task, timeline.first, track.id, track.source, timeline.overlap);
  }
  friend bool operator<(const NumberedTimeline& left, const NumberedTimeline& right) {
    return left.order() < right.order();
  }
};

// In order of beginning, each timeline joins the series of its task that ended first, if any has.
void add_shared_series(const io::SpillSorter<NumberedTimeline>& sorted, std::vector<Series>& series,
                       TrackRows& plan) {
  using SeriesEnd = std::pair<int64_t, uint32_t>;
  std::priority_queue<SeriesEnd, std::vector<SeriesEnd>, std::greater<>> ends;
  for (io::SpillSorter<NumberedTimeline>::Reader reader(sorted); reader.peek() != nullptr; reader.pop()) {
    const auto& [timeline, id] = *reader.peek();
    if (!ends.empty() && series.back().track.task != timeline.track.task) ends = {};
    auto number = static_cast<uint32_t>(series.size());
    if (!ends.empty() && ends.top().first < timeline.first) {
      number = ends.top().second;
      ends.pop();
      ++series[number].count;
    } else {
      series.push_back({timeline.track, timeline.overlap});
    }
    plan.series_of_timeline.edit(id) = number;
    ends.emplace(timeline.last, number);
  }
}

// Fibers are the first to share, unless the other tracks would take most of the rows.
std::vector<Series> make_series(const Tracks& tracks, uint64_t max_rows, size_t sort_memory,
                                TrackRows& plan) {
  const io::SpillArray<TrackTimeline>& timelines = tracks.timelines();
  uint64_t others = 0;
  for (TimelineId id = 0; id < timelines.size(); ++id) others += is_fiber(timelines[id].track.id) ? 0 : 1;
  const bool all_fit = timelines.size() <= max_rows && tracks.fiber_count() <= kMostUnsharedFibers;
  std::vector<Series> series;
  io::SpillSorter<NumberedTimeline> sharing(sort_memory);
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    const TrackTimeline timeline = timelines[id];
    if (all_fit || (others <= max_rows / 2 && !is_fiber(timeline.track.id))) {
      plan.series_of_timeline.edit(id) = static_cast<uint32_t>(series.size());
      series.push_back({.track = timeline.track, .overlap = timeline.overlap, .has_own_row = true});
    } else {
      sharing.add({timeline, id});
    }
  }
  sharing.finish();
  add_shared_series(sharing, series, plan);
  return series;
}

uint32_t fewest_positions(const std::vector<Series>& series, uint64_t max_rows) {
  uint64_t own_rows = 0;
  std::map<uint32_t, uint32_t> shared;  // by task
  uint32_t most = 1;
  for (const Series& each : series) {
    own_rows += each.has_own_row ? 1 : 0;
    if (!each.has_own_row) most = std::max(most, ++shared[each.track.task]);
  }
  const auto is_too_few = [&](uint32_t positions) {
    uint64_t rows = own_rows;
    for (const auto& [task, count] : shared) rows += (count + positions - 1) / positions;
    return rows > max_rows;
  };
  uint32_t positions = 1;
  while (positions < most && is_too_few(positions)) ++positions;
  return positions;
}

// Every fiber may have a name, so only those that a row will show are read.
std::map<TrackKey, std::string> read_names(const std::vector<Series>& series, ChunkStore& store,
                                           const std::vector<Source>& sources) {
  std::vector<TrackKey> shown;
  for (const Series& each : series) {
    if (each.count == 1) shown.push_back(each.track);
  }
  std::ranges::sort(shown);
  std::map<TrackKey, std::string> names;
  for (const Source& source : sources) {
    if (!source.names_tracks) continue;
    for (Cursor cursor(store, source.index.definitions); cursor.next();) {
      const Record& record = cursor.record();
      if (record.tag != format::Tag::kTrack) continue;
      const TrackKey key = track_key(source, fields_of<format::Track>(record).track);
      if (std::ranges::binary_search(shown, key))
        names[key] = io::as_utf8(text_of(record, sizeof(format::Track)));
    }
  }
  return names;
}

std::string name_of(const Series& series, const std::map<TrackKey, std::string>& names) {
  if (series.count > 1) return "Shared by " + io::counted(series.count, "track");
  const auto given = names.find(series.track);
  std::string name = given != names.end() ? given->second : "";
  if (const uint64_t id = series.track.id; name.empty()) {
    name = is_fiber(id) ? fmt::format("Virtual thread #{}", id & ~format::kFiberTrackBit)
                        : fmt::format("Track {}", id);
  }
  return series.overlap == 0 ? name : fmt::format("{} ({})", name, series.overlap + 1);
}

}  // namespace

TrackRows plan_track_rows(const Tracks& tracks, ChunkStore& store, const std::vector<Source>& sources,
                          uint64_t max_rows, size_t sort_memory) {
  TrackRows plan;
  plan.series_of_timeline = io::SpillArray<uint32_t>(sort_memory / 4);
  const std::vector<Series> series = make_series(tracks, max_rows, sort_memory, plan);
  const std::map<TrackKey, std::string> names = read_names(series, store, sources);
  plan.positions = fewest_positions(series, max_rows);
  plan.place_of_series.resize(series.size());

  // In each task, those with a row of their own come first, by id. The others stay in order of beginning.
  std::vector<uint32_t> order(series.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t number) {
    const auto& [track, overlap, count, has_own_row] = series[number];
    return std::tuple(track.task, !has_own_row, has_own_row ? track.id : number, track.source, overlap);
  });
  uint32_t next_position = 0;
  for (const uint32_t number : order) {
    const Series& each = series[number];
    const bool is_in_same_task = !plan.rows.empty() && plan.rows.back().task == each.track.task;
    const uint32_t position = is_in_same_task ? next_position : 0;
    next_position = each.has_own_row ? 0 : (position + 1) % plan.positions;
    if (position == 0) plan.rows.push_back({each.track.task, "", is_fiber(each.track.id), 0});
    plan.rows.back().name += (position == 0 ? "" : " + ") + name_of(each, names);
    plan.rows.back().count += each.count;
    plan.place_of_series[number] = {static_cast<uint32_t>(plan.rows.size() - 1), position, each.count > 1};
  }
  return plan;
}

}  // namespace extrae::raw
