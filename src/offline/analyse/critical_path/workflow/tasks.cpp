#include "offline/analyse/critical_path/workflow/tasks.h"

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

namespace extrae::report::workflow {
namespace {

using Meaning = model::Key::Meaning;

// By thread, the indexes of its tasks in order of time.
using Rows = std::unordered_map<uint32_t, std::vector<size_t>>;

class TaskLister final : public model::Sink {
 public:
  TaskLister(std::vector<Task>& tasks, Rows& rows) : tasks_(tasks), rows_(rows) {}

  void begin(const model::Slice& slice) override {
    if (slice.category().role.action != model::Action::kWorkflowTask) return;
    const bool has_process =
        slice.outer != nullptr && slice.outer->category().role.action == model::Action::kWorkflowProcess;
    rows_[slice.location.thread].push_back(indexes_.add(slice) = tasks_.size());
    tasks_.push_back(
        {slice.region, has_process ? slice.outer->region : model::Region(), slice.begin, slice.begin});
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (slice.category().role.action != model::Action::kWorkflowTask) return;
    const auto label = [&](Meaning meaning) {
      return model::find_attribute<model::Label>(slice.attributes, meaning);
    };
    Task& task = tasks_[indexes_[slice]];
    task.end = end.time;
    task.rounding = model::task_time(slice.attributes, Meaning::kRounding).value_or(0);
    task.pending = model::task_time(slice.attributes, Meaning::kPendingTime);
    if (end.is_measured) task.script = model::task_time(slice.attributes, Meaning::kScriptTime);
    task.has_inferred_attempt = label(Meaning::kInferredAttempt) != nullptr;
    task.has_estimated_start = label(Meaning::kEstimatedStart) != nullptr;
    task.has_estimated_submission = label(Meaning::kEstimatedSubmission) != nullptr;
    task.status = model::task_status(slice.attributes);
    if (task.status == model::TaskStatus::kFailed)
      failures_[{slice.region.name(), slice.region.id}] = indexes_[slice];
    if (const model::Label* failed = label(Meaning::kFailedAttempt))
      retries_.emplace_back(indexes_[slice], *failed);
  }

  // Call it once the tasks move no more. An OTF2 archive keeps only the text of a label, and not its id.
  void link_retries() {
    for (const auto& [retry, label] : retries_) {
      const std::string name = label.text();
      auto failure = failures_.find({name, label.id});
      if (failure == failures_.end()) failure = failures_.lower_bound({name, INT64_MIN});
      if (failure == failures_.end() || failure->first.first != name) continue;
      const auto next = std::next(failure);
      const bool is_only = next == failures_.end() || next->first.first != name;
      if (is_only || failure->first.second == label.id)
        tasks_[retry].failed_attempt = &tasks_[failure->second];
    }
  }

 private:
  std::vector<Task>& tasks_;
  Rows& rows_;
  model::PerSlice<size_t> indexes_;
  std::map<std::pair<std::string, int64_t>, size_t> failures_;  // by the name and id of their region
  std::vector<std::pair<size_t, model::Label>> retries_;
};

// Gives each task its phases, and the producer that ended last.
class Linker final : public model::Sink {
 public:
  Linker(std::vector<Task>& tasks, const Rows& rows) : tasks_(tasks), rows_(rows) {}

  void state(const model::State& state) override {
    Task* task = task_at(state.location.thread, state.begin);
    if (task == nullptr) return;
    const uint64_t time = std::min(state.end, task->end) - state.begin;
    uint64_t& phase = state.state == model::kQueuedState ? task->queued : task->running;
    if (state.state == model::kQueuedState || state.state == model::kRunningState)
      phase += std::min(time, task->end - task->submit - task->queued - task->running);
  }

  // An arrow leaves at its producer's end at the latest.
  void arrow(const model::Arrow& message) override {
    const Task* producer = task_at(message.sender.thread, message.sent - 1);
    Task* consumer = task_at(message.receiver.thread, message.received);
    if (producer == nullptr || consumer == nullptr || producer == consumer) return;
    if (consumer->last_producer == nullptr || producer->end > consumer->last_producer->end)
      consumer->last_producer = producer;
  }

 private:
  Task* task_at(uint32_t thread, uint64_t time) {
    const auto row = rows_.find(thread);
    if (row == rows_.end()) return nullptr;
    const auto after =
        std::ranges::upper_bound(row->second, time, {}, [&](size_t index) { return tasks_[index].submit; });
    return after != row->second.begin() && time < tasks_[after[-1]].end ? &tasks_[after[-1]] : nullptr;
  }

  std::vector<Task>& tasks_;
  const Rows& rows_;
};

}  // namespace

std::vector<Task> read_tasks(model::Trace& trace) {
  std::vector<Task> tasks;
  Rows rows;
  TaskLister lister(tasks, rows);
  trace.replay(lister);
  lister.link_retries();
  if (tasks.empty()) return tasks;
  Linker linker(tasks, rows);
  trace.replay(linker);
  return tasks;
}

}  // namespace extrae::report::workflow
