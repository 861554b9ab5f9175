#include "offline/analyse/critical_path/workflow_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "offline/analyse/critical_path/path_table.h"
#include "offline/analyse/tables/human.h"
#include "offline/io/findings.h"

namespace extrae::report::critical {
namespace {

struct Task {
  model::Region region;
  model::Region process;
  uint64_t submit = 0;
  uint64_t end = 0;
  uint64_t queued = 0;
  uint64_t running = 0;
  Task* previous = nullptr;
  bool is_on_path = false;

  // As a cached one is drawn.
  bool is_moment() const { return end - submit <= 1; }
};

// By thread, in order of time.
using Rows = std::map<uint32_t, std::vector<Task>>;

class TaskLister final : public model::Sink {
 public:
  void begin(const model::Slice& slice) override {
    if (slice.category().role.action != model::Action::kWorkflowTask) return;
    const bool has_process =
        slice.outer != nullptr && slice.outer->category().role.action == model::Action::kWorkflowProcess;
    rows[slice.location.thread].push_back(
        {slice.region, has_process ? slice.outer->region : model::Region(), slice.begin, slice.begin});
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (slice.category().role.action == model::Action::kWorkflowTask)
      rows[slice.location.thread].back().end = end.time;
  }

  Rows rows;
};

// Gives each task its phases, and the producer that ended last.
class Linker final : public model::Sink {
 public:
  explicit Linker(Rows& rows) : rows_(rows) {}

  void state(const model::State& state) override {
    Task* task = task_at(state.location.thread, state.begin);
    if (task == nullptr) return;
    const uint64_t time = std::min(state.end, task->end) - state.begin;
    if (state.state == model::kQueuedState) task->queued += time;
    if (state.state == model::kRunningState) task->running += time;
  }

  // An arrow leaves at its producer's end at the latest.
  void arrow(const model::Arrow& message) override {
    Task* producer = task_at(message.sender.thread, message.sent - 1);
    Task* consumer = task_at(message.receiver.thread, message.received);
    if (producer == nullptr || consumer == nullptr || producer == consumer) return;
    has_arrows = true;
    if (consumer->previous == nullptr || producer->end > consumer->previous->end)
      consumer->previous = producer;
  }

  bool has_arrows = false;

 private:
  Task* task_at(uint32_t thread, uint64_t time) {
    const auto row = rows_.find(thread);
    if (row == rows_.end()) return nullptr;
    const auto after = std::ranges::upper_bound(row->second, time, {}, &Task::submit);
    return after != row->second.begin() && time < after[-1].end ? &after[-1] : nullptr;
  }

  Rows& rows_;
};

// Moments only if there is nothing else.
std::vector<Task*> in_order_of_end(Rows& rows) {
  std::vector<Task*> tasks;
  for (auto& entry : rows) {
    for (Task& task : entry.second) tasks.push_back(&task);
  }
  if (!std::ranges::all_of(tasks, &Task::is_moment))
    std::erase_if(tasks, [](const Task* task) { return task->is_moment(); });
  std::ranges::stable_sort(tasks, {}, [](const Task* task) { return std::pair(task->end, ~task->submit); });
  return tasks;
}

std::vector<const Task*> follow(const std::vector<Task*>& by_end, bool guesses) {
  std::vector<const Task*> chain;
  for (Task* task = by_end.back(); task != nullptr && !task->is_on_path; task = task->previous) {
    task->is_on_path = true;
    chain.push_back(task);
    const auto later = std::ranges::upper_bound(by_end, task->submit, {}, &Task::end);
    if (guesses && later != by_end.begin()) task->previous = later[-1];
  }
  std::ranges::reverse(chain);
  return chain;
}

Table table_of(const std::vector<const Task*>& chain) {
  Table table{"critical-path",
              "Critical path",
              {{"task"},
               {"process"},
               {"begin_ns", Unit::kNanoseconds},
               {"end_ns", Unit::kNanoseconds},
               {"duration_ns", Unit::kNanoseconds},
               {"gap_ns", Unit::kNanoseconds},
               {"queued_ns", Unit::kNanoseconds},
               {"running_ns", Unit::kNanoseconds}}};
  uint64_t now = 0;
  uint64_t gaps = 0;
  uint64_t queued = 0;
  uint64_t running = 0;
  for (const Task* task : chain) {
    const uint64_t gap = task->submit - std::min(task->submit, now);
    const bool has_phases = task->queued + task->running > 0;
    table.rows.push_back(
        {task->region.name(), task->process.category != nullptr ? Cell(task->process.name()) : Cell(),
         task->submit, task->end, task->end - task->submit, gap, has_phases ? Cell(task->queued) : Cell(),
         has_phases ? Cell(task->running) : Cell()});
    table.weights.push_back(task->end - task->submit + gap);
    // A task may be submitted before its producer is stamped complete. That time counts once.
    const uint64_t own = std::max(now, task->end) - std::max(now, task->submit);
    gaps += gap;
    running += std::min(own, task->running);
    queued += std::min(own - std::min(own, task->running), task->queued);
    now = std::max(now, task->end);
  }
  table.notes.push_back(fmt::format("The path takes {}, in {}: running {}, queued {}, gaps {}.",
                                    human_time(now), io::counted(chain.size(), "task"),
                                    time_and_share(running, now), time_and_share(queued, now),
                                    time_and_share(gaps, now)));
  return table;
}

}  // namespace

std::optional<Table> workflow_path(model::Trace& trace) {
  if (!trace.header().is_workflow) return std::nullopt;
  TaskLister lister;
  trace.replay(lister);
  const std::vector<Task*> by_end = in_order_of_end(lister.rows);
  if (by_end.empty()) return std::nullopt;
  Linker linker(lister.rows);
  trace.replay(linker);

  Table table = table_of(follow(by_end, !linker.has_arrows));
  if (linker.has_arrows) {
    table.notes.emplace_back("Each task follows the last to end of those whose files it reads.");
    table.notes.emplace_back(
        "A gap is the time until its submission: the engine's own, a wait for a free slot, or for an input "
        "that is no file.");
  } else {
    table.title = "Critical path, guessed from times";
    table.notes.emplace_back(
        "The input has no dependencies, so this is a guess: each task follows the last to end before it was "
        "submitted.");
    table.notes.emplace_back("The journal of the nf-extrae plugin has the real ones.");
  }
  return table;
}

}  // namespace extrae::report::critical
