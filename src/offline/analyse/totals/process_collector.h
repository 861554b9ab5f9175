// The tasks of a workflow, added up for each of its processes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "offline/analyse/totals/collect.h"
#include "offline/model/trace.h"
#include "offline/model/workflow.h"

namespace extrae::report {

class ProcessCollector {
 public:
  explicit ProcessCollector(Totals& totals) : totals_(totals) {}

  // It passes over slices that are no process or task.
  void end(const model::Slice& slice, const model::End& end) {
    const model::Action action = slice.category().role.action;
    if (action != model::Action::kWorkflowTask && action != model::Action::kWorkflowProcess) return;
    Row& row = rows_[slice.location.thread];
    // The two may end in either order.
    const model::Slice* task = action == model::Action::kWorkflowTask ? &slice : slice.inner;
    if (task != nullptr && task->outer != nullptr) {
      row.task = task->region;
      row.attributes = task->attributes;
      row.is_cut = !end.is_measured;
    }
    if (action == model::Action::kWorkflowTask) return;
    add_task(slice, row, end.time);
    row.task = {};
    row.attributes.clear();
    row.is_cut = false;
  }

  void add(const model::State& state) {
    if (state.state == model::kQueuedState) rows_[state.location.thread].queued = state;
    if (state.state == model::kRunningState) rows_[state.location.thread].running = state;
  }

 private:
  using Meaning = model::Key::Meaning;

  // What is known of the row's latest task. Its first state may come before its slice.
  struct Row {
    model::Region task;
    std::vector<model::Attribute> attributes;
    bool is_cut = false;  // by the edge of a window
    model::State queued;
    model::State running;

    bool has(Meaning meaning) const {
      return model::find_attribute<model::Label>(attributes, meaning) != nullptr;
    }
    // Paraver has it in tenths, and OTF2 as a real number.
    std::optional<double> cpu_percent() const {
      if (const auto* real = model::find_attribute<double>(attributes, Meaning::kCpuUse)) return *real;
      const auto* tenths = model::find_attribute<int64_t>(attributes, Meaning::kCpuUse);
      return tenths != nullptr ? std::optional(static_cast<double>(*tenths) / 10) : std::nullopt;
    }
  };

  static void count_task(const Row& row, model::ProcessTotals& sums) {
    using model::TaskStatus;
    const TaskStatus status = model::task_status(row.attributes);
    ++sums.tasks;
    sums.failed += status == TaskStatus::kFailed ? 1 : 0;
    sums.unfinished += model::is_unfinished(status) ? 1 : 0;
    sums.cached += status == TaskStatus::kCached ? 1 : 0;
    if (const auto* peak = model::find_attribute<int64_t>(row.attributes, Meaning::kPeakMemory))
      sums.peak_memory = std::max(sums.peak_memory, std::optional(*peak));
  }

  void add_task(const model::Slice& process, const Row& row, uint64_t end) {
    const auto length = [&](const model::State& state) {
      return state.begin >= process.begin && state.end <= end ? state.end - state.begin : 0;
    };
    model::ProcessTotals& sums = totals_.processes.of(process.region);
    count_task(row, sums);
    const uint64_t queued = length(row.queued);
    const uint64_t running = length(row.running);
    if (queued + running == 0) return;
    const bool knows_start = !row.has(Meaning::kEstimatedStart);
    const bool knows_submission = !row.has(Meaning::kEstimatedSubmission);
    if (knows_start && knows_submission) sums.queued.add(queued);
    sums.estimated_starts += knows_start ? 0 : 1;
    add_to(sums.running_time, running);

    // A script of no length leaves no time between an estimated start and the end.
    const std::optional<uint64_t> script = model::task_time(row.attributes, Meaning::kScriptTime);
    if (running == 0 && (knows_start || !script || row.is_cut)) return;
    ++sums.started;
    if (row.is_cut) return;
    if (running > sums.running.max || sums.running.count == 0) sums.longest_task = row.task;
    sums.running.add(running);
    if (script) sums.script.add(*script);
    if (script && !row.has(Meaning::kEstimatedEnd)) {
      if (knows_start) sums.staging.add(running - std::min(running, *script));
      if (knows_submission) sums.overhead.add(queued + running - std::min(queued + running, *script));
    }
    if (const std::optional<double> percent = row.cpu_percent()) {
      const auto measured = static_cast<double>(script.value_or(running));
      sums.cpu_time += measured * *percent / 100;
      sums.measured_time += measured;
    }
  }

  Totals& totals_;
  std::unordered_map<uint32_t, Row> rows_;
};

}  // namespace extrae::report
