#include "offline/analyse/critical_path/workflow/chain.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace extrae::report::workflow {
namespace {

constexpr uint64_t kMillisecond = 1'000'000;
// The engine's usual delays. Another task that happens to end within one of them explains nothing.
constexpr uint64_t kFromEndToReady = 200 * kMillisecond;
constexpr uint64_t kFromReadyToSubmission = 50 * kMillisecond;
constexpr uint64_t kLateStamp = 100 * kMillisecond;
// A task that waited for another is submitted sooner than this after its end.
constexpr uint64_t kLongestDelay = 1000 * kMillisecond;
// The engine is still starting while it submits its first tasks at shorter intervals.
constexpr uint64_t kLongestPauseOfStart = 5000 * kMillisecond;
constexpr uint64_t kLongestAbort = 5000 * kMillisecond;

uint64_t distance(uint64_t one, uint64_t other) { return std::max(one, other) - std::min(one, other); }

// The tasks that another may have waited for.
class Ends {
 public:
  explicit Ends(const std::vector<Task>& tasks) {
    for (const Task& task : tasks) {
      if (task.is_moment() || model::is_unfinished(task.status)) continue;
      tasks_.push_back(&task);
      most_rounding_ = std::max(most_rounding_, task.rounding);
    }
    std::ranges::stable_sort(tasks_, {}, &Task::earliest_end);
  }

  // Null if none had ended. The waiter's own time may be rounded too, and the engine may stamp an end late.
  const Task* last_before(const Task& waiter, uint64_t time) const {
    const Task* last = nearest(waiter, time, time);
    if (last != nullptr && distance(last->end, time) <= kLongestDelay) return last;
    const Task* late = nearest(waiter, time, time + waiter.rounding + kLateStamp);
    return late != nullptr && late->submit + kLongestDelay <= time ? late : last;
  }

 private:
  // Those that may have been the last to end by `limit`. Their number is bounded, so that no input takes
  // long.
  std::span<const Task* const> candidates(const Task& waiter, uint64_t time, uint64_t limit) const {
    constexpr ptrdiff_t kMostCandidates = 1000;
    const auto end = std::ranges::upper_bound(tasks_, limit, {}, &Task::earliest_end);
    auto begin = end;
    for (uint64_t latest = 0; begin != tasks_.begin() && end - begin < kMostCandidates; --begin) {
      const Task& task = *begin[-1];
      if (task.earliest_end() + 2 * most_rounding_ < latest) break;
      if (task.submit < waiter.submit && task.earliest_end() <= time)
        latest = std::max(latest, task.earliest_end());
    }
    return {begin, end};
  }

  const Task* nearest(const Task& waiter, uint64_t time, uint64_t limit) const {
    const std::span<const Task* const> some = candidates(waiter, time, limit);
    const auto rank = [&](const Task* task) { return std::pair(distance(task->end, time), task->submit); };
    const Task* best = nullptr;
    for (const Task* task : some) {
      if (task->submit < waiter.submit && (best == nullptr || rank(task) < rank(best))) best = task;
    }
    // A short task may fit wholly into the rounding of a long one's end, and then comes between.
    for (const Task* task : some) {
      if (best != nullptr && task->submit < waiter.submit && task->submit > best->submit &&
          task->submit >= best->earliest_end() && task->earliest_end() <= time)
        best = task;
    }
    return best;
  }

  std::vector<const Task*> tasks_;
  uint64_t most_rounding_ = 0;
};

struct Cause {
  const Task* task = nullptr;
  Link link = Link::kNone;

  bool loses_to(const Task* other) const {
    return other != nullptr && (task == nullptr || other->end > task->end + kFromEndToReady);
  }
  // However short it was, one that came wholly after the cause may have had the slot.
  bool loses_to_holder(const Task* other) const {
    return loses_to(other) ||
           (other != nullptr && other->submit > task->submit && other->submit >= task->earliest_end());
  }
};

// Why the task was not ready sooner. Arrows follow only files, so one that ended well after all of its known
// producers, and before it was ready, stands for an input that is no file.
Cause cause_of_readiness(const Task& task, const Ends& ends) {
  Cause known;
  if (task.last_producer != nullptr) known = {task.last_producer, Link::kProducer};
  if (task.failed_attempt != nullptr) known = {task.failed_attempt, Link::kFailedAttempt};
  if (task.is_moment() || (task.failed_attempt != nullptr && task.pending)) return known;
  const Task* other = ends.last_before(task, task.ready());
  if (task.failed_attempt == nullptr) {
    if (!known.loses_to(other)) return known;
    // The tasks of one process do not feed each other.
    const bool is_sibling =
        !task.pending && task.process.category != nullptr && other->process == task.process;
    return {other, is_sibling ? Link::kSlot : Link::kLastToEnd};
  }
  // A retry has all its inputs. It waited for a slot, or for as long as its errorStrategy slept.
  const bool has_waited = known.loses_to_holder(other) && distance(other->end, task.submit) <= kLongestDelay;
  return has_waited ? Cause{other, Link::kSlot} : known;
}

Cause cause_of(const Task& task, const Ends& ends) {
  const Cause cause = cause_of_readiness(task, ends);
  if (task.pending.value_or(0) <= kFromReadyToSubmission) return cause;
  const Task* holder = ends.last_before(task, task.submit);
  const bool has_waited =
      cause.loses_to_holder(holder) && holder->end > task.ready() + kFromReadyToSubmission;
  return has_waited ? Cause{holder, Link::kSlot} : cause;
}

// A moment only if there is nothing else. Tasks that a failure aborted did not set the length, but it did.
const Task& last_task(const std::vector<Task>& tasks) {
  const Task& last = *std::ranges::max_element(
      tasks, {}, [](const Task& task) { return std::tuple(!task.is_moment(), task.end, ~task.submit); });
  if (last.status != model::TaskStatus::kAborted) return last;
  const Task& failure = *std::ranges::max_element(tasks, {}, [](const Task& task) {
    return std::pair(task.status == model::TaskStatus::kFailed, task.end);
  });
  return failure.status == model::TaskStatus::kFailed && failure.end + kLongestAbort >= last.end ? failure
                                                                                                 : last;
}

uint64_t end_of_engine_start(const std::vector<Task>& tasks, const Task& first_step) {
  uint64_t end = tasks.front().submit;
  for (const Task& task : tasks) {
    if (task.submit > first_step.submit || task.submit - end > kLongestPauseOfStart) break;
    end = task.submit;
  }
  return end;
}

}  // namespace

Chain follow_chain(const std::vector<Task>& tasks) {
  const Ends ends(tasks);
  std::vector<bool> is_on_chain(tasks.size());
  Chain chain;
  const Task* task = &last_task(tasks);
  while (task != nullptr) {
    is_on_chain[task - tasks.data()] = true;
    Cause cause = cause_of(*task, ends);
    if (cause.task != nullptr && is_on_chain[cause.task - tasks.data()]) cause = {};
    chain.steps.push_back({task, cause.link});
    task = cause.task;
  }
  std::ranges::reverse(chain.steps);
  chain.engine_start = end_of_engine_start(tasks, *chain.steps.front().task);
  return chain;
}

}  // namespace extrae::report::workflow
