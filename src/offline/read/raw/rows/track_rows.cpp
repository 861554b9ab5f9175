#include "offline/read/raw/rows/track_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>

#include "offline/io/findings.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

// Timelines that follow each other on one position of one row.
using Sequence = std::vector<TimelineId>;

struct TaskSequences {
  std::vector<Sequence> own;  // each has a row to itself
  std::vector<Sequence> shared;
};

bool is_of_a_fiber(const TrackTimeline& timeline) { return is_fiber(timeline.id); }

std::string name_of(const TrackTimeline& timeline, const TaskPlan& task, const std::vector<Source>& sources) {
  std::string name;
  for (const uint32_t source : task.sources) {
    if (timeline.source != kAllSources && timeline.source != source) continue;
    const auto& names = sources[source].track_names;
    if (const auto given = names.find(timeline.id); given != names.end()) name = given->second;
  }
  if (name.empty()) {
    name = is_of_a_fiber(timeline) ? fmt::format("Virtual thread #{}", timeline.id & ~format::kFiberTrackBit)
                                   : fmt::format("Track {}", timeline.id);
  }
  return timeline.overlap == 0 ? name : fmt::format("{} ({})", name, timeline.overlap + 1);
}

// In order of birth, each timeline takes the sequence that has been free the longest.
std::vector<Sequence> chain_timelines(std::vector<TimelineId> ids,
                                      const std::vector<TrackTimeline>& timelines) {
  std::ranges::stable_sort(ids, {}, [&](TimelineId id) { return timelines[id].first; });
  using SequenceEnd = std::pair<int64_t, size_t>;
  std::priority_queue<SequenceEnd, std::vector<SequenceEnd>, std::greater<>> ends;
  std::vector<Sequence> sequences;
  for (const TimelineId id : ids) {
    size_t sequence = sequences.size();
    if (!ends.empty() && ends.top().first < timelines[id].first) {
      sequence = ends.top().second;
      ends.pop();
    } else {
      sequences.emplace_back();
    }
    sequences[sequence].push_back(id);
    ends.emplace(timelines[id].last, sequence);
  }
  return sequences;
}

// Fibers give way first, unless the other tracks would take most of the rows.
std::vector<TaskSequences> make_sequences(const std::vector<TrackTimeline>& timelines, size_t task_count,
                                          uint64_t max_rows) {
  std::vector<TimelineId> ids(timelines.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::sort(ids, {}, [&](TimelineId id) {
    return std::tuple(timelines[id].id, timelines[id].source, timelines[id].overlap);
  });
  const bool all_fit = timelines.size() <= max_rows;
  const bool others_fit = timelines.size() - std::ranges::count_if(timelines, is_of_a_fiber) <= max_rows / 2;
  std::vector<TaskSequences> sequences(task_count);
  std::vector<std::vector<TimelineId>> sharing(task_count);
  for (const TimelineId id : ids) {
    if (all_fit || (others_fit && !is_of_a_fiber(timelines[id]))) {
      sequences[timelines[id].task].own.push_back({id});
    } else {
      sharing[timelines[id].task].push_back(id);
    }
  }
  for (size_t task = 0; task < task_count; ++task)
    sequences[task].shared = chain_timelines(std::move(sharing[task]), timelines);
  return sequences;
}

size_t shared_rows(const TaskSequences& sequences, uint32_t positions) {
  return (sequences.shared.size() + positions - 1) / positions;
}

uint32_t fewest_positions(const std::vector<TaskSequences>& sequences, uint64_t max_rows) {
  size_t most_sequences = 1;
  for (const TaskSequences& task : sequences) most_sequences = std::max(most_sequences, task.shared.size());
  const auto is_too_few = [&](uint32_t positions) {
    uint64_t rows = 0;
    for (const TaskSequences& task : sequences) rows += task.own.size() + shared_rows(task, positions);
    return rows > max_rows;
  };
  uint32_t positions = 1;
  while (positions < most_sequences && is_too_few(positions)) ++positions;
  return positions;
}

}  // namespace

TrackRows plan_track_rows(const std::vector<TrackTimeline>& timelines, const std::vector<TaskPlan>& tasks,
                          const std::vector<Source>& sources, uint64_t max_rows) {
  const std::vector<TaskSequences> sequences = make_sequences(timelines, tasks.size(), max_rows);
  TrackRows plan{.rows = {},
                 .place_of_timeline = std::vector<TrackPlace>(timelines.size()),
                 .positions = fewest_positions(sequences, max_rows)};
  const auto place = [&](const Sequence& sequence, uint32_t position) {
    const TrackTimeline& timeline = timelines[sequence.front()];
    const std::string name = sequence.size() == 1 ? name_of(timeline, tasks[timeline.task], sources)
                                                  : "Shared by " + io::counted(sequence.size(), "track");
    if (position == 0)
      plan.rows.push_back({.task = timeline.task, .name = {}, .is_virtual = is_of_a_fiber(timeline)});
    plan.rows.back().name += position == 0 ? name : " + " + name;
    for (const TimelineId id : sequence)
      plan.place_of_timeline[id] = {static_cast<uint32_t>(plan.rows.size() - 1), position};
  };
  for (const TaskSequences& task : sequences) {
    for (const Sequence& sequence : task.own) place(sequence, 0);
    for (size_t sequence = 0; sequence < task.shared.size(); ++sequence)
      place(task.shared[sequence], static_cast<uint32_t>(sequence % plan.positions));
  }
  return plan;
}

}  // namespace extrae::raw
