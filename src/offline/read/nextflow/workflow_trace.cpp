#include "offline/read/nextflow/workflow_trace.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/io/text.h"
#include "offline/model/event_counter.h"

namespace extrae::readers::nextflow {

WorkflowTrace::WorkflowTrace(std::unique_ptr<Run> run, io::Findings& findings)
    : run_(std::move(run)), schedule_(plan(*run_, findings)), labels_(schedule_) {
  header_.start_wall_ns = schedule_.origin;
  header_.duration = schedule_.duration;
  header_.message_count = schedule_.arrows.size();
  header_.states = model::standard_states();
  header_.states[model::kQueuedState] = {"Queued", 0xFFB000};
  header_.is_workflow = true;
  header_.has_times = schedule_.has_times;
  add_rows();
  add_steps();
  model::EventCounter counter;
  model::OpenSlices slices(header_.topology.threads.size(), counter);
  Player(*this, 0, slices, counter).play_until(UINT64_MAX);
  header_.event_count = counter.count();
}

void WorkflowTrace::add_rows() {
  model::Topology& topology = header_.topology;
  topology.threads.push_back({0, "Workflow"});
  const size_t digits = std::to_string(schedule_.rows).size();
  for (uint32_t row = 1; row <= schedule_.rows; ++row)
    topology.threads.push_back({0, fmt::format("Tasks {:0{}}", row, digits)});
  if (std::ranges::any_of(schedule_.placements, &Placement::is_moment))
    topology.threads.push_back({0, "Cached tasks"});
  topology.nodes.push_back({io::as_utf8(run_->host), 1});
  topology.tasks.push_back({.thread_count = static_cast<uint32_t>(topology.threads.size()),
                            .name = run_->name.empty() ? "Nextflow" : "Nextflow " + io::as_utf8(run_->name)});
}

void WorkflowTrace::add_steps() {
  for (uint32_t index = 0; index < schedule_.placements.size(); ++index) {
    const Placement& placement = schedule_.placements[index];
    steps_.push_back({placement.submit, Action::kSubmit, index});
    if (placement.has_phases && placement.start < placement.end)
      steps_.push_back({placement.start, Action::kStart, index});
    steps_.push_back({placement.end, Action::kEnd, index});
  }
  for (uint32_t index = 0; index < schedule_.arrows.size(); ++index)
    steps_.push_back({schedule_.arrows[index].sent, Action::kArrow, index});
  for (const Wait& wait : schedule_.waits) {
    steps_.push_back({wait.begin, Action::kWait, 0});
    if (wait.end) steps_.push_back({*wait.end, Action::kWaitNoMore, 0});
  }
  std::ranges::sort(steps_);
}

void WorkflowTrace::Player::play_task(const Step& step, uint64_t time) {
  const Placement& placement = trace_.placements()[step.index];
  const model::Location location{thread_of(placement)};
  const model::Region process = trace_.labels_.process_of(step.index);
  const model::Region task = trace_.labels_.task_of(step.index);
  if (step.action == Action::kStart) {
    sink_.state({location, time, delay_ + placement.end, model::kRunningState});
    --counts_[kQueued];
    ++counts_[kRunning];
  } else if (step.action == Action::kEnd) {
    if (placement.has_phases) --counts_[placement.start < placement.end ? kRunning : kQueued];
    if (placement.task->status == Status::kFailed) ++counts_[kFailed];
    slices_.end(*task.category, {location, time});
    if (process.id != 0) slices_.end(*process.category, {location, time, placement.has_end});
  } else {
    if (placement.has_phases && placement.start > placement.submit)
      sink_.state({location, time, delay_ + placement.start, model::kQueuedState});
    if (placement.has_phases) ++counts_[kQueued];
    if (process.id != 0) slices_.begin(location, time, process);
    slices_.begin(location, time, task, trace_.labels_.attributes_of(step.index));
  }
}

void WorkflowTrace::Player::show_counts(uint64_t time) {
  if (!trace_.schedule_.has_times) return;
  // Only a journal tells of pending tasks.
  const size_t count = trace_.schedule_.waits.empty() ? size_t{kPending} : counts_.size();
  for (size_t index = 0; index < count; ++index) {
    if (counts_[index] != shown_[index])
      sink_.metric({0}, time, trace_.labels_.definitions().counts.at(index), counts_[index]);
  }
  shown_ = counts_;
}

void WorkflowTrace::Player::play_until(uint64_t last) {
  const std::vector<Step>& steps = trace_.steps_;
  const bool starts_late = steps.empty() || steps.front().time > 0;
  if (starts_late && shown_.front() < 0 && delay_ <= last) show_counts(delay_);
  while (next_ < steps.size() && delay_ + steps[next_].time <= last) {
    const Step& step = steps[next_++];
    const uint64_t time = delay_ + step.time;
    if (step.action == Action::kArrow) {
      const Arrow& arrow = trace_.schedule_.arrows[step.index];
      sink_.arrow(model::flow({thread_of(trace_.placements()[arrow.producer])}, time,
                              {thread_of(trace_.placements()[arrow.consumer])}, delay_ + arrow.received));
    } else if (step.action >= Action::kWait) {
      counts_[kPending] += step.action == Action::kWait ? 1 : -1;
    } else {
      play_task(step, time);
    }
    if (next_ == steps.size() || steps[next_].time != step.time) show_counts(time);
  }
}

}  // namespace extrae::readers::nextflow
