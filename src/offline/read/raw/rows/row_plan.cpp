#include "offline/read/raw/rows/row_plan.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <tuple>

#include "offline/io/findings.h"

namespace extrae::raw {
namespace {

// A row before any sharing. It has no lane if it only keeps a place.
struct Seat {
  LaneId lane = kNoLane;
  std::string name;
  bool is_virtual = false;
};

struct Life {
  uint64_t first;
  uint64_t last;
};

// Extrae puts the first thread's early records on virtual thread 1. We follow when that is where it went.
bool becomes_virtual_thread_one(const Lane& lane, const Lanes& lanes) {
  return lane.key == LaneKey{lane.key.task, LaneKind::kThread, format::kFirstThreadStream} &&
         lane.successor != kNoLane &&
         lanes[lane.successor].key == LaneKey{lane.key.task, LaneKind::kVirtualThread, 1};
}

// A thread that recorded nothing before it chose a row or a virtual thread needs no row of its own.
bool yields_to_successor(const Lane& lane, const Lanes& lanes) {
  return lane.successor != kNoLane && lanes[lane.successor].key.kind > lane.key.kind &&
         (!lane.has_content || becomes_virtual_thread_one(lane, lanes));
}

LaneId owner_of(LaneId id, const Lanes& lanes) {
  // Each step is to a later kind of lane, so this ends.
  while (yields_to_successor(lanes[id], lanes)) id = lanes[id].successor;
  return id;
}

// By lane, the lane on whose row it goes.
std::vector<LaneId> find_owners(const Lanes& lanes, size_t task_count, bool skips_launchers) {
  std::vector<LaneId> owners(lanes.size());
  for (LaneId id = 0; id < lanes.size(); ++id) owners[id] = owner_of(id, lanes);
  if (!skips_launchers) return owners;
  const auto age = [&](LaneId id) { return std::pair(lanes[id].creation_order, lanes[id].key.id); };
  std::vector<LaneId> first_to_record(task_count, kNoLane);
  for (LaneId id = 0; id < lanes.size(); ++id) {
    if (owners[id] != id || lanes[id].key.kind != LaneKind::kThread || !lanes[id].has_content) continue;
    LaneId& first = first_to_record[lanes[id].key.task];
    if (first == kNoLane || age(id) < age(first)) first = id;
  }
  for (LaneId id = 0; id < lanes.size(); ++id) {
    const LaneKey& key = lanes[id].key;
    const bool is_launcher = key == LaneKey{key.task, LaneKind::kThread, format::kFirstThreadStream} &&
                             owners[id] == id && !lanes[id].has_content;
    if (is_launcher && first_to_record[key.task] != kNoLane) owners[id] = first_to_record[key.task];
  }
  return owners;
}

// Chosen rows stand at their ids, and other threads fill the free ones in order of creation.
std::map<uint64_t, Seat> number_threads(const std::vector<LaneId>& ids, const Lanes& lanes) {
  std::map<uint64_t, Seat> seats;
  const auto seat_for = [&](LaneId id) { return Seat{id, lanes[id].name != nullptr ? *lanes[id].name : ""}; };
  for (const LaneId id : ids) {
    if (lanes[id].key.kind == LaneKind::kChosenRow) seats[lanes[id].key.id] = seat_for(id);
  }
  uint64_t free_number = 0;
  for (const LaneId id : ids) {
    if (lanes[id].key.kind != LaneKind::kThread) continue;
    while (seats.contains(free_number)) ++free_number;
    seats[free_number] = seat_for(id);
  }
  return seats;
}

std::vector<Seat> seat_task(std::vector<LaneId> ids, const Lanes& lanes, const TaskPlan& task,
                            const std::vector<Source>& sources, Rows view) {
  std::ranges::sort(ids, {}, [&](LaneId id) {
    const Lane& lane = lanes[id];
    return std::tuple(lane.key.kind == LaneKind::kThread ? lane.creation_order : 0, lane.key.id);
  });
  std::vector<Seat> seats;
  const auto seat_virtual_threads = [&] {
    for (const LaneId id : ids) {
      if (lanes[id].key.kind != LaneKind::kVirtualThread) continue;
      seats.push_back({id, "Virtual thread " + std::to_string(lanes[id].key.id), true});
    }
  };
  if (view == Rows::kTasks) seat_virtual_threads();
  std::map<uint64_t, Seat> threads = number_threads(ids, lanes);
  // Among virtual threads the numbers are not those of the thread view, by which rows are named.
  const bool has_own_numbers = seats.empty();
  for (const uint32_t source : task.sources) {
    for (const auto& [number, name] : sources[source].row_names) {
      if (has_own_numbers) threads[number].name = name;
    }
  }
  const bool keeps_gaps =
      has_own_numbers && !threads.empty() && threads.rbegin()->first + 1 - threads.size() <= kMostEmptyRows;
  for (auto& [number, seat] : threads) {
    if (keeps_gaps) seats.resize(number);
    if (seat.name.empty() && (task.is_renumbered || (has_own_numbers && number != seats.size()))) {
      seat.name = "Task id " + std::to_string(task.address) + ", thread id " + std::to_string(number);
    }
    seats.push_back(std::move(seat));
  }
  if (view != Rows::kTasks) seat_virtual_threads();
  if (seats.empty()) seats.emplace_back();
  return seats;
}

void add_rows(uint32_t task, std::vector<Seat> seats, const std::vector<Life>& lives, RowPlan& plan) {
  for (Seat& seat : seats) {
    if (seat.lane != kNoLane) plan.row_of_lane[seat.lane] = static_cast<uint32_t>(plan.rows.size());
    plan.rows.push_back({task, seat.lane != kNoLane ? lives[seat.lane].first : UINT64_MAX,
                         std::move(seat.name), seat.is_virtual});
  }
}

// In order of birth, each lane takes the row that has been free the longest. That needs the fewest rows.
void add_shared_rows(uint32_t task, std::vector<Seat> seats, const std::vector<Life>& lives, RowPlan& plan) {
  const size_t first_row = plan.rows.size();
  std::erase_if(seats, [](const Seat& seat) { return seat.lane == kNoLane; });
  std::ranges::stable_sort(seats, {}, [&](const Seat& seat) { return lives[seat.lane].first; });
  using RowEnd = std::pair<uint64_t, uint32_t>;
  std::priority_queue<RowEnd, std::vector<RowEnd>, std::greater<>> ends;
  std::vector<uint64_t> lane_counts;
  for (Seat& seat : seats) {
    const Life& life = lives[seat.lane];
    auto row = static_cast<uint32_t>(plan.rows.size());
    if (!ends.empty() && ends.top().first < life.first) {
      row = ends.top().second;
      ends.pop();
      plan.rows[row].name = "Shared by " + io::counted(++lane_counts[row - first_row], "thread");
    } else {
      plan.rows.push_back({task, life.first, std::move(seat.name)});
      lane_counts.push_back(1);
    }
    ends.emplace(life.last, row);
    plan.row_of_lane[seat.lane] = row;
  }
  if (plan.rows.size() == first_row) plan.rows.push_back({.task = task, .name = {}});
}

}  // namespace

RowPlan plan_rows(const Lanes& lanes, const std::vector<TaskPlan>& tasks, const std::vector<Source>& sources,
                  Rows view, uint32_t max_rows, bool skips_launchers) {
  const std::vector<LaneId> owners = find_owners(lanes, tasks.size(), skips_launchers);
  std::vector<std::vector<LaneId>> lanes_by_task(tasks.size());
  std::vector<bool> is_guest(lanes.size());
  std::vector<Life> lives(lanes.size(), {UINT64_MAX, 0});
  for (LaneId id = 0; id < lanes.size(); ++id) {
    const LaneId owner = owners[id];
    if (owner == id) lanes_by_task[lanes[id].key.task].push_back(id);
    is_guest[id] = owner != id && lanes[owner].key.kind != LaneKind::kChosenRow &&
                   !becomes_virtual_thread_one(lanes[id], lanes);
    if (is_guest[id]) continue;
    lives[owner] = {std::min(lives[owner].first, lanes[id].first),
                    std::max(lives[owner].last, lanes[id].last)};
  }
  std::vector<std::vector<Seat>> seats;
  uint64_t wanted_rows = 0;
  for (size_t task = 0; task < tasks.size(); ++task) {
    seats.push_back(seat_task(std::move(lanes_by_task[task]), lanes, tasks[task], sources, view));
    wanted_rows += seats.back().size();
  }

  const bool must_share = view != Rows::kEverything && wanted_rows > max_rows;
  RowPlan plan{.rows = {},
               .row_of_lane = std::vector<uint32_t>(lanes.size()),
               .is_guest = std::move(is_guest),
               .rows_before_sharing = must_share ? wanted_rows : 0};
  for (uint32_t task = 0; task < tasks.size(); ++task) {
    (must_share ? add_shared_rows : add_rows)(task, std::move(seats[task]), lives, plan);
  }
  for (LaneId id = 0; id < lanes.size(); ++id) plan.row_of_lane[id] = plan.row_of_lane[owners[id]];
  return plan;
}

}  // namespace extrae::raw
