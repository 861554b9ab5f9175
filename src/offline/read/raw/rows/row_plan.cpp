#include "offline/read/raw/rows/row_plan.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <tuple>

#include "offline/io/findings.h"

namespace extrae::raw {
namespace {

// A row before any sharing. It has no timeline if it only keeps a place.
struct OwnRow {
  TimelineId timeline = kNoTimeline;
  std::string name;
  bool is_virtual = false;
};

struct Life {
  uint64_t first;
  uint64_t last;
};

// Extrae puts the first thread's early records on virtual thread 1. We follow when that is where it went.
bool becomes_virtual_thread_one(const Timeline& timeline, const Timelines& timelines) {
  return timeline.key == TimelineKey{timeline.key.task, TimelineKind::kThread, format::kFirstThreadStream} &&
         timeline.successor != kNoTimeline &&
         timelines[timeline.successor].key == TimelineKey{timeline.key.task, TimelineKind::kVirtualThread, 1};
}

// A thread that recorded nothing before it chose a row or a virtual thread needs no row of its own.
bool yields_to_successor(const Timeline& timeline, const Timelines& timelines) {
  return timeline.successor != kNoTimeline && timelines[timeline.successor].key.kind > timeline.key.kind &&
         (!timeline.has_content || becomes_virtual_thread_one(timeline, timelines));
}

TimelineId owner_of(TimelineId id, const Timelines& timelines) {
  // Each step is to a later kind of timeline, so this ends.
  while (yields_to_successor(timelines[id], timelines)) id = timelines[id].successor;
  return id;
}

// By timeline, the timeline on whose row it goes.
std::vector<TimelineId> find_owners(const Timelines& timelines, size_t task_count, bool skips_launchers) {
  std::vector<TimelineId> owners(timelines.size());
  for (TimelineId id = 0; id < timelines.size(); ++id) owners[id] = owner_of(id, timelines);
  if (!skips_launchers) return owners;
  const auto age = [&](TimelineId id) {
    return std::pair(timelines[id].creation_order, timelines[id].key.id);
  };
  std::vector<TimelineId> first_to_record(task_count, kNoTimeline);
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    if (owners[id] != id || timelines[id].key.kind != TimelineKind::kThread || !timelines[id].has_content)
      continue;
    TimelineId& first = first_to_record[timelines[id].key.task];
    if (first == kNoTimeline || age(id) < age(first)) first = id;
  }
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    const TimelineKey& key = timelines[id].key;
    const bool is_launcher =
        key == TimelineKey{key.task, TimelineKind::kThread, format::kFirstThreadStream} && owners[id] == id &&
        !timelines[id].has_content;
    if (is_launcher && first_to_record[key.task] != kNoTimeline) owners[id] = first_to_record[key.task];
  }
  return owners;
}

// Chosen rows stand at their ids, and other threads fill the free ones in order of creation.
std::map<uint64_t, OwnRow> number_threads(const std::vector<TimelineId>& ids, const Timelines& timelines) {
  std::map<uint64_t, OwnRow> own_rows;
  const auto own_row_for = [&](TimelineId id) {
    return OwnRow{id, timelines[id].name != nullptr ? *timelines[id].name : ""};
  };
  for (const TimelineId id : ids) {
    if (timelines[id].key.kind == TimelineKind::kChosenRow) own_rows[timelines[id].key.id] = own_row_for(id);
  }
  uint64_t free_number = 0;
  for (const TimelineId id : ids) {
    if (timelines[id].key.kind != TimelineKind::kThread) continue;
    while (own_rows.contains(free_number)) ++free_number;
    own_rows[free_number] = own_row_for(id);
  }
  return own_rows;
}

std::vector<OwnRow> own_rows_of_task(std::vector<TimelineId> ids, const Timelines& timelines,
                                     const TaskPlan& task, const std::vector<Source>& sources, Rows view) {
  std::ranges::sort(ids, {}, [&](TimelineId id) {
    const Timeline& timeline = timelines[id];
    return std::tuple(timeline.key.kind == TimelineKind::kThread ? timeline.creation_order : 0,
                      timeline.key.id);
  });
  std::vector<OwnRow> own_rows;
  const auto add_virtual_threads = [&] {
    for (const TimelineId id : ids) {
      if (timelines[id].key.kind != TimelineKind::kVirtualThread) continue;
      own_rows.push_back({id, "Virtual thread " + std::to_string(timelines[id].key.id), true});
    }
  };
  if (view == Rows::kTasks) add_virtual_threads();
  std::map<uint64_t, OwnRow> threads = number_threads(ids, timelines);
  // Among virtual threads the numbers are not those of the thread view, by which rows are named.
  const bool has_own_numbers = own_rows.empty();
  for (const uint32_t source : task.sources) {
    for (const auto& [number, name] : sources[source].row_names) {
      if (has_own_numbers) threads[number].name = name;
    }
  }
  const bool keeps_gaps =
      has_own_numbers && !threads.empty() && threads.rbegin()->first + 1 - threads.size() <= kMostEmptyRows;
  for (auto& [number, own_row] : threads) {
    if (keeps_gaps) own_rows.resize(number);
    if (own_row.name.empty() && (task.is_renumbered || (has_own_numbers && number != own_rows.size()))) {
      own_row.name = "Task id " + std::to_string(task.address) + ", thread id " + std::to_string(number);
    }
    own_rows.push_back(std::move(own_row));
  }
  if (view != Rows::kTasks) add_virtual_threads();
  if (own_rows.empty()) own_rows.emplace_back();
  return own_rows;
}

void add_rows(uint32_t task, std::vector<OwnRow> own_rows, const std::vector<Life>& lives, RowPlan& plan) {
  for (OwnRow& own_row : own_rows) {
    if (own_row.timeline != kNoTimeline)
      plan.row_of_timeline[own_row.timeline] = static_cast<uint32_t>(plan.rows.size());
    plan.rows.push_back({task, own_row.timeline != kNoTimeline ? lives[own_row.timeline].first : UINT64_MAX,
                         std::move(own_row.name), own_row.is_virtual});
  }
}

// In order of beginning, each timeline takes the row that has been free the longest. That needs the fewest
// rows.
void add_shared_rows(uint32_t task, std::vector<OwnRow> own_rows, const std::vector<Life>& lives,
                     RowPlan& plan) {
  const size_t first_row = plan.rows.size();
  std::erase_if(own_rows, [](const OwnRow& own_row) { return own_row.timeline == kNoTimeline; });
  std::ranges::stable_sort(own_rows, {},
                           [&](const OwnRow& own_row) { return lives[own_row.timeline].first; });
  using RowEnd = std::pair<uint64_t, uint32_t>;
  std::priority_queue<RowEnd, std::vector<RowEnd>, std::greater<>> ends;
  for (OwnRow& own_row : own_rows) {
    const Life& life = lives[own_row.timeline];
    auto row = static_cast<uint32_t>(plan.rows.size());
    if (!ends.empty() && ends.top().first < life.first) {
      row = ends.top().second;
      ends.pop();
      plan.rows[row].name = "Shared by " + io::counted(++plan.rows[row].count, "thread");
    } else {
      plan.rows.push_back({task, life.first, std::move(own_row.name)});
    }
    ends.emplace(life.last, row);
    plan.row_of_timeline[own_row.timeline] = row;
  }
  if (plan.rows.size() == first_row) plan.rows.push_back({.task = task, .name = {}});
}

}  // namespace

RowPlan plan_rows(const Timelines& timelines, const std::vector<TaskPlan>& tasks,
                  const std::vector<Source>& sources, Rows view, uint32_t max_rows, bool skips_launchers) {
  const std::vector<TimelineId> owners = find_owners(timelines, tasks.size(), skips_launchers);
  std::vector<std::vector<TimelineId>> timelines_by_task(tasks.size());
  std::vector<bool> hides_states(timelines.size());
  std::vector<Life> lives(timelines.size(), {UINT64_MAX, 0});
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    const TimelineId owner = owners[id];
    if (owner == id) timelines_by_task[timelines[id].key.task].push_back(id);
    hides_states[id] = owner != id && timelines[owner].key.kind != TimelineKind::kChosenRow &&
                       !becomes_virtual_thread_one(timelines[id], timelines);
    if (hides_states[id]) continue;
    lives[owner] = {std::min(lives[owner].first, timelines[id].first),
                    std::max(lives[owner].last, timelines[id].last)};
  }
  std::vector<std::vector<OwnRow>> own_rows;
  uint64_t wanted_rows = 0;
  for (size_t task = 0; task < tasks.size(); ++task) {
    own_rows.push_back(
        own_rows_of_task(std::move(timelines_by_task[task]), timelines, tasks[task], sources, view));
    wanted_rows += own_rows.back().size();
  }

  const bool must_share = view != Rows::kEverything && wanted_rows > max_rows;
  RowPlan plan{.rows = {},
               .row_of_timeline = std::vector<uint32_t>(timelines.size()),
               .hides_states = std::move(hides_states),
               .rows_before_sharing = must_share ? wanted_rows : 0};
  for (uint32_t task = 0; task < tasks.size(); ++task) {
    (must_share ? add_shared_rows : add_rows)(task, std::move(own_rows[task]), lives, plan);
  }
  for (TimelineId id = 0; id < timelines.size(); ++id)
    plan.row_of_timeline[id] = plan.row_of_timeline[owners[id]];
  return plan;
}

}  // namespace extrae::raw
