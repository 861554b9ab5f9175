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

// Timelines that follow each other on one level of one row.
using Slot = std::vector<TimelineId>;

struct TaskSlots {
  std::vector<Slot> own;  // each has a row to itself
  std::vector<Slot> shared;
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
  return timeline.layer == 0 ? name : fmt::format("{} ({})", name, timeline.layer + 1);
}

// In order of birth, each timeline takes the slot that has been free the longest.
std::vector<Slot> take_turns(std::vector<TimelineId> ids, const std::vector<TrackTimeline>& timelines) {
  std::ranges::stable_sort(ids, {}, [&](TimelineId id) { return timelines[id].first; });
  using SlotEnd = std::pair<int64_t, size_t>;
  std::priority_queue<SlotEnd, std::vector<SlotEnd>, std::greater<>> ends;
  std::vector<Slot> slots;
  for (const TimelineId id : ids) {
    size_t slot = slots.size();
    if (!ends.empty() && ends.top().first < timelines[id].first) {
      slot = ends.top().second;
      ends.pop();
    } else {
      slots.emplace_back();
    }
    slots[slot].push_back(id);
    ends.emplace(timelines[id].last, slot);
  }
  return slots;
}

// Fibers give way first, unless the other tracks would take most of the rows.
std::vector<TaskSlots> make_slots(const std::vector<TrackTimeline>& timelines, size_t task_count,
                                  uint64_t max_rows) {
  std::vector<TimelineId> ids(timelines.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::sort(ids, {}, [&](TimelineId id) {
    return std::tuple(timelines[id].id, timelines[id].source, timelines[id].layer);
  });
  const bool all_fit = timelines.size() <= max_rows;
  const bool others_fit = timelines.size() - std::ranges::count_if(timelines, is_of_a_fiber) <= max_rows / 2;
  std::vector<TaskSlots> slots(task_count);
  std::vector<std::vector<TimelineId>> sharing(task_count);
  for (const TimelineId id : ids) {
    if (all_fit || (others_fit && !is_of_a_fiber(timelines[id]))) {
      slots[timelines[id].task].own.push_back({id});
    } else {
      sharing[timelines[id].task].push_back(id);
    }
  }
  for (size_t task = 0; task < task_count; ++task)
    slots[task].shared = take_turns(std::move(sharing[task]), timelines);
  return slots;
}

size_t shared_rows(const TaskSlots& slots, uint32_t levels) {
  return (slots.shared.size() + levels - 1) / levels;
}

uint32_t fewest_levels(const std::vector<TaskSlots>& slots, uint64_t max_rows) {
  size_t most_slots = 1;
  for (const TaskSlots& task : slots) most_slots = std::max(most_slots, task.shared.size());
  const auto is_too_few = [&](uint32_t levels) {
    uint64_t rows = 0;
    for (const TaskSlots& task : slots) rows += task.own.size() + shared_rows(task, levels);
    return rows > max_rows;
  };
  uint32_t levels = 1;
  while (levels < most_slots && is_too_few(levels)) ++levels;
  return levels;
}

}  // namespace

TrackRows plan_track_rows(const std::vector<TrackTimeline>& timelines, const std::vector<TaskPlan>& tasks,
                          const std::vector<Source>& sources, uint64_t max_rows) {
  const std::vector<TaskSlots> slots = make_slots(timelines, tasks.size(), max_rows);
  TrackRows plan{.rows = {},
                 .place_of_timeline = std::vector<TrackPlace>(timelines.size()),
                 .levels = fewest_levels(slots, max_rows)};
  const auto seat = [&](const Slot& slot, uint32_t level) {
    const TrackTimeline& timeline = timelines[slot.front()];
    const std::string name = slot.size() == 1 ? name_of(timeline, tasks[timeline.task], sources)
                                              : "Shared by " + io::counted(slot.size(), "track");
    if (level == 0)
      plan.rows.push_back({.task = timeline.task, .name = {}, .is_virtual = is_of_a_fiber(timeline)});
    plan.rows.back().name += level == 0 ? name : " + " + name;
    for (const TimelineId id : slot)
      plan.place_of_timeline[id] = {static_cast<uint32_t>(plan.rows.size() - 1), level};
  };
  for (const TaskSlots& task : slots) {
    for (const Slot& slot : task.own) seat(slot, 0);
    for (size_t slot = 0; slot < task.shared.size(); ++slot)
      seat(task.shared[slot], static_cast<uint32_t>(slot % plan.levels));
  }
  return plan;
}

}  // namespace extrae::raw
