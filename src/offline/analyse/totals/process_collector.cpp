#include "offline/analyse/totals/process_collector.h"

#include "offline/analyse/totals/known_types.h"

namespace extrae::report {
namespace {

enum Status : uint8_t { kFailed = 2, kAborted = 3, kCached = 4, kCutOff = 5 };

}  // namespace

void ProcessCollector::add(uint32_t thread, uint64_t time, std::span<const model::Event> events) {
  Row& row = rows_[thread];
  close(row, time);
  if (events.front().value == 0) return;
  Task& task = row.task.emplace(Task{.process = events.front().value, .begin = time});
  for (const auto& [type, value] : events.subspan(1)) {
    if (type == format::kWorkflowProcessType) break;
    if (type == format::kWorkflowTaskType) task.task = value;
    if (type == format::kTaskStatusType) task.status = value;
    if (type == format::kTaskCpuUseType) task.cpu_use = value;
    if (type == format::kTaskPeakMemoryType) task.peak_memory = value;
  }
}

void ProcessCollector::add(const model::State& state) {
  if (state.state == format::kQueuedState) rows_[state.location.thread].queued = state;
  if (state.state == format::kRunningState) rows_[state.location.thread].running = state;
}

void ProcessCollector::close(Row& row, uint64_t time) {
  if (!row.task) return;
  const Task task = *row.task;
  row.task.reset();
  const auto length = [&](const model::State& state) {
    return state.begin >= task.begin && state.end <= time ? state.end - state.begin : 0;
  };
  ProcessTotals& process = totals_.processes.of(task.process);
  ++process.tasks;
  process.failed += task.status == kFailed ? 1 : 0;
  process.unfinished += task.status == kAborted || task.status == kCutOff ? 1 : 0;
  process.cached += task.status == kCached ? 1 : 0;
  process.peak_memory = std::max(process.peak_memory, task.peak_memory);
  add_to(process.queued, length(row.queued));
  const uint64_t running = length(row.running);
  if (running == 0) return;
  if (running > process.running.max) process.longest_task = task.task;
  process.running.add(running);
  if (!task.cpu_use) return;
  process.cpu_time += static_cast<double>(running) * static_cast<double>(*task.cpu_use) / 1000;
  process.measured_time += static_cast<double>(running);
}

void ProcessCollector::finish(uint64_t time) {
  for (auto& [thread, row] : rows_) close(row, time);
}

}  // namespace extrae::report
