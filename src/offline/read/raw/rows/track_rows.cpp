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

// Lanes that follow each other on one level of one row.
using Slot = std::vector<LaneId>;

struct TaskSlots {
  std::vector<Slot> own;  // each has a row to itself
  std::vector<Slot> shared;
};

bool is_of_a_fiber(const TrackLane& lane) { return is_fiber(lane.id); }

std::string name_of(const TrackLane& lane, const TaskPlan& task, const std::vector<Source>& sources) {
  std::string name;
  for (const uint32_t source : task.sources) {
    if (lane.source != kAllSources && lane.source != source) continue;
    const auto& names = sources[source].track_names;
    if (const auto given = names.find(lane.id); given != names.end()) name = given->second;
  }
  if (name.empty()) {
    name = is_of_a_fiber(lane) ? fmt::format("Virtual thread #{}", lane.id & ~format::kFiberTrackBit)
                               : fmt::format("Track {}", lane.id);
  }
  return lane.layer == 0 ? name : fmt::format("{} ({})", name, lane.layer + 1);
}

// In order of birth, each lane takes the slot that has been free the longest.
std::vector<Slot> take_turns(std::vector<LaneId> ids, const std::vector<TrackLane>& lanes) {
  std::ranges::stable_sort(ids, {}, [&](LaneId id) { return lanes[id].first; });
  using SlotEnd = std::pair<int64_t, size_t>;
  std::priority_queue<SlotEnd, std::vector<SlotEnd>, std::greater<>> ends;
  std::vector<Slot> slots;
  for (const LaneId id : ids) {
    size_t slot = slots.size();
    if (!ends.empty() && ends.top().first < lanes[id].first) {
      slot = ends.top().second;
      ends.pop();
    } else {
      slots.emplace_back();
    }
    slots[slot].push_back(id);
    ends.emplace(lanes[id].last, slot);
  }
  return slots;
}

// Fibers give way first, unless the other tracks would take most of the rows.
std::vector<TaskSlots> make_slots(const std::vector<TrackLane>& lanes, size_t task_count, uint64_t max_rows) {
  std::vector<LaneId> ids(lanes.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::sort(ids, {},
                    [&](LaneId id) { return std::tuple(lanes[id].id, lanes[id].source, lanes[id].layer); });
  const bool all_fit = lanes.size() <= max_rows;
  const bool others_fit = lanes.size() - std::ranges::count_if(lanes, is_of_a_fiber) <= max_rows / 2;
  std::vector<TaskSlots> slots(task_count);
  std::vector<std::vector<LaneId>> sharing(task_count);
  for (const LaneId id : ids) {
    if (all_fit || (others_fit && !is_of_a_fiber(lanes[id]))) {
      slots[lanes[id].task].own.push_back({id});
    } else {
      sharing[lanes[id].task].push_back(id);
    }
  }
  for (size_t task = 0; task < task_count; ++task)
    slots[task].shared = take_turns(std::move(sharing[task]), lanes);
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

TrackRows plan_track_rows(const std::vector<TrackLane>& lanes, const std::vector<TaskPlan>& tasks,
                          const std::vector<Source>& sources, uint64_t max_rows) {
  const std::vector<TaskSlots> slots = make_slots(lanes, tasks.size(), max_rows);
  TrackRows plan{.rows = {},
                 .place_of_lane = std::vector<TrackPlace>(lanes.size()),
                 .levels = fewest_levels(slots, max_rows)};
  const auto seat = [&](const Slot& slot, uint32_t level) {
    const TrackLane& lane = lanes[slot.front()];
    const std::string name = slot.size() == 1 ? name_of(lane, tasks[lane.task], sources)
                                              : "Shared by " + io::counted(slot.size(), "track");
    if (level == 0) plan.rows.push_back({.task = lane.task, .name = {}, .is_virtual = is_of_a_fiber(lane)});
    plan.rows.back().name += level == 0 ? name : " + " + name;
    for (const LaneId id : slot)
      plan.place_of_lane[id] = {static_cast<uint32_t>(plan.rows.size() - 1), level};
  };
  for (const TaskSlots& task : slots) {
    for (const Slot& slot : task.own) seat(slot, 0);
    for (size_t slot = 0; slot < task.shared.size(); ++slot)
      seat(task.shared[slot], static_cast<uint32_t>(slot % plan.levels));
  }
  return plan;
}

}  // namespace extrae::raw
