#include "offline/read/raw/rows/layout.h"

#include <fmt/format.h>

#include <map>

#include "offline/model/states.h"
#include "offline/read/raw/definitions/type_copies.h"

namespace extrae::raw {
namespace {

void add_tasks_and_nodes(const std::vector<TaskPlan>& tasks, const std::vector<Source>& sources,
                         model::Topology& topology) {
  std::map<std::string, uint32_t> node_of_host;
  for (const TaskPlan& task : tasks) {
    model::Task& added = topology.tasks.emplace_back(model::Task{.application = task.application});
    if (task.sources.empty()) continue;
    const Source& first = sources[task.sources.front()];
    const RawFile& file = first.index.file;
    added.node =
        node_of_host.try_emplace(file.host, static_cast<uint32_t>(node_of_host.size())).first->second;
    added.pid = file.pid;
    added.parent_pid = file.parent_pid;
    // After an exec, the program that it became.
    added.name = sources[task.sources.back()].index.file.program;
    if (added.node == topology.nodes.size()) topology.nodes.push_back({.name = file.host});
    // Of the tasks on one node, the first that knows a fact gives it.
    topology.nodes[added.node].properties.insert(first.node_properties.begin(), first.node_properties.end());
    added.properties = first.task_properties;
    added.properties["clock"] = name_of(file.tick_source);
  }
}

// As in Extrae, each row of the thread view is a CPU of its node. Returns the CPU of each row.
std::vector<uint32_t> number_cpus(const RowPlan& threads, model::Topology& topology) {
  for (const Row& row : threads.rows) ++topology.nodes[topology.tasks[row.task].node].cpus;
  std::vector<uint32_t> next_of_node{0};
  for (const model::Node& node : topology.nodes) next_of_node.push_back(next_of_node.back() + node.cpus);
  std::vector<uint32_t> cpus;
  cpus.reserve(threads.rows.size());
  for (const Row& row : threads.rows) cpus.push_back(next_of_node[topology.tasks[row.task].node]++);
  return cpus;
}

// Threads that keep a row keep the name that they have in the thread view.
RowPlan plan_task_view(const Survey& survey, const RowPlan& thread_view, const std::vector<TaskPlan>& tasks,
                       const std::vector<Source>& sources, uint32_t max_rows) {
  const Timelines& timelines = survey.task_view_rows;
  RowPlan plan = plan_rows(timelines, tasks, sources, Rows::kTasks, max_rows);
  if (plan.rows_before_sharing > 0 || thread_view.rows_before_sharing > 0) return plan;
  for (TimelineId id = 0; id < timelines.size(); ++id) {
    std::string& name = plan.rows[plan.row_of_timeline[id]].name;
    if (timelines[id].key.kind == TimelineKind::kVirtualThread || !name.empty()) continue;
    name = thread_view.rows[thread_view.row_of_timeline[survey.threads.find(timelines[id].key)]].name;
  }
  return plan;
}

void report_sharing(const RowPlan& threads, const TrackRows& tracks, const model::View& limits,
                    io::Findings& findings) {
  const uint32_t max_rows = limits.max_rows;
  const bool is_paraver = limits.rows != Rows::kEverything;
  const size_t track_count = tracks.series_of_timeline.size();
  if (is_paraver && threads.rows.size() + tracks.rows.size() > max_rows)
    return;  // the output will be refused
  if (threads.rows_before_sharing > 0) {
    findings.warn(fmt::format(
        "{} rows are more than Paraver's {}, so threads whose lives do not overlap share {}",
        threads.rows_before_sharing + track_count, max_rows, io::counted(threads.rows.size(), "row")));
  }
  if (!tracks.is_short_of_rows) return;
  const std::string sharing =
      io::counted(track_count, "track") + " share " + io::counted(tracks.rows.size(), "row");
  const std::string others =
      is_paraver ? fmt::format("use copies of the event types, numbered from {}", TypeCopies::kFirstCopy)
                 : "have string parameters in place of regions";
  const std::string how = tracks.positions == 1
                              ? "those whose lives do not overlap take turns"
                              : fmt::format("up to {} are on a row at once, and all but the first of them {}",
                                            tracks.positions, others);
  const std::string why =
      is_paraver ? fmt::format("Paraver loads at most {} rows", max_rows)
                 : fmt::format("OTF2's readers need an open file for each row, and tracks get at most {}",
                               limits.max_track_rows);
  findings.warn(fmt::format("{}, so {}: {}", why, sharing, how));
}

}  // namespace

Layout::Layout(const Survey& survey, ChunkStore& store, const std::vector<TaskPlan>& tasks,
               const std::vector<Source>& sources, const model::View& limits, const Options& options,
               model::Topology& topology, io::Findings& findings)
    : survey_(survey), view_(limits.rows) {
  const Rows view = limits.rows;
  add_tasks_and_nodes(tasks, sources, topology);
  const uint32_t track_count = survey.tracks.timelines().size();
  // Tracks may claim up to half of the rows, and then get all that the threads leave.
  const uint32_t thread_rows = limits.max_rows - std::min(track_count, limits.max_rows / 2);
  RowPlan plan = plan_rows(survey.threads, tasks, sources, view == Rows::kTasks ? Rows::kThreads : view,
                           thread_rows, options.skips_launchers);
  std::vector<uint32_t> cpu_of_row = number_cpus(plan, topology);
  for (const uint32_t row : plan.row_of_timeline) cpu_of_timeline_.push_back(cpu_of_row[row]);
  if (view == Rows::kTasks) {
    std::vector<uint32_t> first_cpu_of_task(tasks.size());
    for (size_t row = plan.rows.size(); row-- > 0;) first_cpu_of_task[plan.rows[row].task] = cpu_of_row[row];
    plan = plan_task_view(survey, plan, tasks, sources, thread_rows);
    cpu_of_row.clear();
    for (const Row& row : plan.rows) cpu_of_row.push_back(first_cpu_of_task[row.task]);
  }
  const uint64_t rows_left = limits.max_rows - std::min<size_t>(plan.rows.size(), limits.max_rows);
  tracks_ =
      plan_track_rows(survey.tracks, store, sources,
                      view == Rows::kEverything ? limits.max_track_rows : rows_left, options.sort_memory);
  shares_rows_ = plan.rows_before_sharing > 0 || tracks_.is_short_of_rows;
  track_row_count_ = tracks_.rows.size();
  report_sharing(plan, tracks_, limits, findings);
  add_rows(std::move(plan), cpu_of_row, topology);
  if (options.names_rows) return;
  for (model::Thread& thread : topology.threads) thread.name.clear();
  for (model::Task& task : topology.tasks) task.name.clear();
}

// In each task, the tracks follow the threads.
void Layout::add_rows(RowPlan threads, const std::vector<uint32_t>& cpu_of_row, model::Topology& topology) {
  const auto add = [&](model::Thread thread) {
    ++topology.tasks[thread.task].thread_count;
    topology.threads.push_back(std::move(thread));
    return static_cast<uint32_t>(topology.threads.size() - 1);
  };
  std::vector<model::Thread> tracks = std::move(tracks_.rows);
  std::vector<uint32_t> track_rows;
  const auto add_tracks_before = [&](uint32_t task) {
    while (track_rows.size() < tracks.size() && tracks[track_rows.size()].task < task)
      track_rows.push_back(add(std::move(tracks[track_rows.size()])));
  };
  for (Row& row : threads.rows) {
    add_tracks_before(row.task);
    row_starts_.push_back({add({row.task, std::move(row.name), row.is_virtual, row.count}), row.first,
                           cpu_of_row[row_starts_.size()]});
  }
  add_tracks_before(UINT32_MAX);
  hides_states_ = std::move(threads.hides_states);
  for (const uint32_t row : threads.row_of_timeline) row_of_timeline_.push_back(row_starts_[row].row);
  for (TrackPlace& place : tracks_.place_of_series) place.row = track_rows[place.row];
}

model::Location Layout::locate(uint32_t task, uint32_t stream, const format::ThreadContext& context) const {
  const Timelines& rows = view_ == Rows::kTasks ? survey_.task_view_rows : survey_.threads;
  return locate({rows.find(row_timeline_key(view_, task, stream, context)),
                 survey_.threads.find(cpu_timeline_key(task, stream, context))});
}

std::vector<classic::VirtualRow> Layout::virtual_rows() const {
  std::vector<classic::VirtualRow> rows;
  for (TimelineId id = 0; id < survey_.threads.size(); ++id) {
    const TimelineKey& key = survey_.threads[id].key;
    if (key.kind == TimelineKind::kVirtualThread) rows.push_back({row_of_timeline_[id], key.id});
  }
  return rows;
}

std::vector<model::State> Layout::not_created_states(uint64_t duration) const {
  std::vector<model::State> states;
  for (const auto& [row, time, cpu] : row_starts_) {
    const uint64_t end = std::min(time, duration);
    if (end > 0) states.push_back({{row, cpu}, 0, end, model::kNotCreatedState});
  }
  return states;
}

}  // namespace extrae::raw
