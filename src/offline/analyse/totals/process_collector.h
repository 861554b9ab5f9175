// The tasks of a workflow, added up for each of its processes.
#pragma once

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
  void end(const model::Slice& slice, uint64_t time) {
    const model::Action action = slice.category().role.action;
    if (action != model::Action::kWorkflowTask && action != model::Action::kWorkflowProcess) return;
    Row& row = rows_[slice.location.thread];
    // The two may end in either order.
    const model::Slice* task = action == model::Action::kWorkflowTask ? &slice : slice.inner;
    if (task != nullptr && task->outer != nullptr) {
      row.task = task->region;
      row.attributes = task->attributes;
    }
    if (action == model::Action::kWorkflowTask) return;
    add_task(slice, row, time);
    row.task = {};
    row.attributes.clear();
  }

  void add(const model::State& state) {
    if (state.state == model::kQueuedState) rows_[state.location.thread].queued = state;
    if (state.state == model::kRunningState) rows_[state.location.thread].running = state;
  }

 private:
  // What is known of the row's latest task. Its first state may come before its slice.
  struct Row {
    model::Region task;
    std::vector<model::Attribute> attributes;
    model::State queued;
    model::State running;
  };

  void add_task(const model::Slice& process, const Row& row, uint64_t end) {
    using Meaning = model::Key::Meaning;
    using model::TaskStatus;
    const auto length = [&](const model::State& state) {
      return state.begin >= process.begin && state.end <= end ? state.end - state.begin : 0;
    };
    const auto* status = model::find_attribute<model::Label>(row.attributes, Meaning::kTaskStatus);
    const auto is = [&](TaskStatus wanted) {
      return status != nullptr && status->id == static_cast<int64_t>(wanted);
    };
    model::ProcessTotals& sums = totals_.processes.of(process.region);
    ++sums.tasks;
    sums.failed += is(TaskStatus::kFailed) ? 1 : 0;
    sums.unfinished += is(TaskStatus::kAborted) || is(TaskStatus::kCutOff) ? 1 : 0;
    sums.cached += is(TaskStatus::kCached) ? 1 : 0;
    if (const auto* peak = model::find_attribute<int64_t>(row.attributes, Meaning::kPeakMemory))
      sums.peak_memory = std::max(sums.peak_memory, std::optional(*peak));
    add_to(sums.queued, length(row.queued));
    const uint64_t running = length(row.running);
    if (running == 0) return;
    if (running > sums.running.max) sums.longest_task = row.task;
    sums.running.add(running);
    const auto* tenths_of_percent = model::find_attribute<int64_t>(row.attributes, Meaning::kCpuUse);
    if (tenths_of_percent == nullptr) return;
    sums.cpu_time += static_cast<double>(running) * static_cast<double>(*tenths_of_percent) / 1000;
    sums.measured_time += static_cast<double>(running);
  }

  Totals& totals_;
  std::unordered_map<uint32_t, Row> rows_;
};

}  // namespace extrae::report
