#include "merge/layout.h"

#include <fmt/format.h>

#include <map>

#include "merge/row_plan.h"
#include "model/states.h"

namespace extrae::merge {
namespace {

void add_tasks_and_nodes(const std::vector<TaskPlan>& tasks, const std::vector<Source>& sources,
                         model::Topology& topology) {
  std::map<std::string, uint32_t> node_of_host;
  for (const TaskPlan& task : tasks) {
    model::Task& added = topology.tasks.emplace_back(model::Task{.application = task.application});
    if (task.sources.empty()) continue;
    const reader::RawFile& file = sources[task.sources.front()].index.file;
    added.node =
        node_of_host.try_emplace(file.host, static_cast<uint32_t>(node_of_host.size())).first->second;
    added.pid = file.pid;
    added.name = file.program;
    if (added.node == topology.nodes.size()) topology.nodes.push_back({.name = file.host});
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
                       const std::vector<Source>& sources, const Options& options) {
  const Lanes& lanes = survey.task_view_rows;
  RowPlan plan = plan_rows(lanes, tasks, sources, View::kTasks, options.max_rows);
  if (plan.rows_before_sharing > 0 || thread_view.rows_before_sharing > 0) return plan;
  for (LaneId id = 0; id < lanes.size(); ++id) {
    std::string& name = plan.rows[plan.row_of_lane[id]].name;
    if (lanes[id].key.kind == LaneKind::kVirtualThread || !name.empty()) continue;
    name = thread_view.rows[thread_view.row_of_lane[survey.threads.find(lanes[id].key)]].name;
  }
  return plan;
}

}  // namespace

Layout::Layout(const Survey& survey, const std::vector<TaskPlan>& tasks, const std::vector<Source>& sources,
               View view, const Options& options, model::Topology& topology, io::Findings& findings)
    : survey_(survey), view_(view) {
  add_tasks_and_nodes(tasks, sources, topology);
  RowPlan plan = plan_rows(survey.threads, tasks, sources, view == View::kTasks ? View::kThreads : view,
                           options.max_rows);
  const std::vector<uint32_t> cpu_of_row = number_cpus(plan, topology);
  for (const uint32_t row : plan.row_of_lane) cpu_of_lane_.push_back(cpu_of_row[row]);
  std::vector<uint32_t> first_cpu_of_task(tasks.size());
  for (size_t row = plan.rows.size(); row-- > 0;) first_cpu_of_task[plan.rows[row].task] = cpu_of_row[row];

  if (view == View::kTasks) plan = plan_task_view(survey, plan, tasks, sources, options);
  is_guest_ = std::move(plan.is_guest);
  row_of_lane_ = std::move(plan.row_of_lane);
  for (Row& row : plan.rows) {
    row_starts_.push_back(
        {row.first, view == View::kTasks ? first_cpu_of_task[row.task] : cpu_of_row[row_starts_.size()]});
    ++topology.tasks[row.task].thread_count;
    topology.threads.push_back({.task = row.task, .name = std::move(row.name), .is_virtual = row.is_virtual});
  }
  shares_rows_ = plan.rows_before_sharing > 0;
  if (shares_rows_ && plan.rows.size() <= options.max_rows) {
    findings.warn(
        fmt::format("{} rows are more than Paraver's {}, so threads whose lives do not overlap share {}",
                    plan.rows_before_sharing, options.max_rows, io::counted(plan.rows.size(), "row")));
  }
}

model::Location Layout::locate(uint32_t task, uint32_t stream, const format::ThreadContext& context) const {
  const Lanes& rows = view_ == View::kTasks ? survey_.task_view_rows : survey_.threads;
  return locate({rows.find(row_lane_key(view_, task, stream, context)),
                 survey_.threads.find(cpu_lane_key(task, stream, context))});
}

std::vector<model::State> Layout::unborn_states(uint64_t duration) const {
  std::vector<model::State> states;
  for (uint32_t row = 0; row < row_starts_.size(); ++row) {
    const uint64_t end = std::min(row_starts_[row].time, duration);
    if (end > 0) states.push_back({{row, row_starts_[row].cpu}, 0, end, model::kNotCreatedState});
  }
  return states;
}

}  // namespace extrae::merge
