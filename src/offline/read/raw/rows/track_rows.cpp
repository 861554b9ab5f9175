#include "offline/read/raw/rows/track_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

#include "offline/classic/notes.h"
#include "offline/classic/packed_rows.h"
#include "offline/io/findings.h"
#include "offline/io/text.h"
#include "offline/model/turns.h"
#include "shared/format/attributes.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

// Each has rows of its own, in this order.
enum class Kind : uint8_t { kOwnRow, kTrack, kFiber, kSpan };

Kind kind_of(const TrackKey& track) {
  if (format::is_span(track.id)) return Kind::kSpan;
  return is_fiber(track.id) ? Kind::kFiber : Kind::kTrack;
}

struct Series {
  TrackKey track;  // of its first timeline
  uint32_t overlap;
  Kind kind;
  uint32_t count = 1;

  std::pair<uint32_t, Kind> group() const { return {track.task, kind}; }
};

struct NumberedTimeline {
  TrackTimeline timeline;
  TimelineId id;
  Kind kind;

  auto order() const {
    const TrackKey& track = timeline.track;
    return std::tie(track.task, kind, timeline.first, track.id, track.source, timeline.overlap);
  }
  friend bool operator<(const NumberedTimeline& left, const NumberedTimeline& right) {
    return left.order() < right.order();
  }
};

void add_shared_series(const io::SpillSorter<NumberedTimeline>& sorted, std::vector<Series>& series,
                       TrackRows& plan) {
  model::Turns<int64_t> turns;
  auto first_of_group = static_cast<uint32_t>(series.size());
  for (io::SpillSorter<NumberedTimeline>::Reader reader(sorted); reader.peek() != nullptr; reader.pop()) {
    const auto& [timeline, id, kind] = *reader.peek();
    if (!series.empty() && series.back().group() != std::pair(timeline.track.task, kind)) {
      turns = {};
      first_of_group = static_cast<uint32_t>(series.size());
    }
    const uint32_t number = first_of_group + turns.take(timeline.first, timeline.last);
    if (number == series.size()) {
      series.push_back({timeline.track, timeline.overlap, kind});
    } else {
      ++series[number].count;
    }
    plan.series_of_timeline.edit(id) = number;
  }
}

// When rows are short, named fibers share too, and so do the other tracks if they would take most of them.
std::vector<Series> make_series(const Tracks& tracks, uint64_t max_rows, size_t sort_memory,
                                TrackRows& plan) {
  const io::SpillArray<TrackTimeline>& timelines = tracks.timelines();
  uint64_t others = 0;
  std::map<uint32_t, uint64_t> named_fibers;  // by task
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    const TrackTimeline timeline = timelines[id];
    others += is_fiber(timeline.track.id) ? 0 : 1;
    if (timeline.is_named && timeline.overlap == 0) ++named_fibers[timeline.track.task];
  }
  const auto has_own_row = [&](const TrackTimeline& timeline) {
    if (!is_fiber(timeline.track.id)) return !plan.is_short_of_rows || others <= max_rows / 2;
    return !plan.is_short_of_rows && timeline.is_named &&
           named_fibers[timeline.track.task] <= classic::kMostUnsharedFibers;
  };
  std::vector<Series> series;
  io::SpillSorter<NumberedTimeline> sharing(sort_memory);
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    const TrackTimeline timeline = timelines[id];
    if (has_own_row(timeline)) {
      plan.series_of_timeline.edit(id) = static_cast<uint32_t>(series.size());
      series.push_back({timeline.track, timeline.overlap, Kind::kOwnRow});
    } else {
      sharing.add({timeline, id, kind_of(timeline.track)});
    }
  }
  sharing.finish();
  add_shared_series(sharing, series, plan);
  return series;
}

uint32_t fewest_positions(const std::vector<Series>& series, uint64_t max_rows) {
  uint64_t own_rows = 0;
  std::map<std::pair<uint32_t, Kind>, uint32_t> shared;
  uint32_t most = 1;
  for (const Series& each : series) {
    own_rows += each.kind == Kind::kOwnRow ? 1 : 0;
    if (each.kind != Kind::kOwnRow) most = std::max(most, ++shared[each.group()]);
  }
  const auto is_too_few = [&](uint32_t positions) {
    uint64_t rows = own_rows;
    for (const auto& [group, count] : shared) rows += (count + positions - 1) / positions;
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

// `number` counts within its group.
std::string name_of(const Series& series, uint32_t number, const std::map<TrackKey, std::string>& names) {
  if (series.kind == Kind::kSpan) return fmt::format("Spans {}", number);
  if (series.kind == Kind::kFiber && series.count > 1) return classic::packed_row_name(number, series.count);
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
  std::vector<Series> series = make_series(tracks, max_rows, sort_memory, plan);
  if (series.size() > max_rows) {
    plan.is_short_of_rows = true;
    series = make_series(tracks, max_rows, sort_memory, plan);
  }
  const std::map<TrackKey, std::string> names = read_names(series, store, sources);
  plan.positions = fewest_positions(series, max_rows);
  plan.place_of_series.resize(series.size());

  // In each task, those with a row of their own come first, by id. The others stay in order of beginning.
  std::vector<uint32_t> order(series.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t number) {
    const auto& [track, overlap, kind, count] = series[number];
    return std::tuple(track.task, kind, kind == Kind::kOwnRow ? track.id : number, track.source, overlap);
  });
  const Series* previous = nullptr;
  uint32_t index = 0;  // within its group
  for (const uint32_t number : order) {
    const Series& each = series[number];
    index = previous != nullptr && previous->group() == each.group() ? index + 1 : 0;
    previous = &each;
    const uint32_t position = each.kind == Kind::kOwnRow ? 0 : index % plan.positions;
    if (position == 0)
      plan.rows.push_back({each.track.task, "", is_fiber(each.track.id), 0, each.kind == Kind::kSpan});
    plan.packs_fibers = plan.packs_fibers || (each.kind == Kind::kFiber && (each.count > 1 || position > 0));
    plan.rows.back().name += (position == 0 ? "" : " + ") + name_of(each, index + 1, names);
    plan.rows.back().count += each.count;
    plan.place_of_series[number] = {static_cast<uint32_t>(plan.rows.size() - 1), position, each.count > 1};
  }
  return plan;
}

}  // namespace extrae::raw
