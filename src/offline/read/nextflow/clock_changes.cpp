// A task's moments are readings of a wall clock, which daylight saving or a step may move between them. Its
// duration and its script's time, and the order of the rows and of the ids, tell where that happened.
#include <algorithm>
#include <cstdlib>
#include <unordered_map>
#include <utility>
#include <vector>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {
namespace {

constexpr int64_t kMinute = 60'000;
constexpr int64_t kHour = 60 * kMinute;

// Submit, start and complete.
using Stamps = std::array<std::optional<int64_t>, 3>;

Stamps stamps_of(const Task& task) {
  return {task.numbers[kSubmit], task.numbers[kStart], task.numbers[kComplete]};
}

void set_stamps(Task& task, const Stamps& stamps) { std::ranges::copy(stamps, &task.numbers[kSubmit]); }

std::optional<int64_t> stated_end(const Task& task, const Stamps& stamps) {
  const auto& [submit, start, complete] = stamps;
  const std::optional<int64_t> duration = task.numbers[kDuration];
  return complete || !submit || !duration ? complete : *submit + *duration;
}

std::optional<int64_t> stated_end(const Task& task) { return stated_end(task, stamps_of(task)); }

bool is_plausible(const Task& task, const Stamps& stamps) {
  const auto& [submit, start, complete] = stamps;
  const int64_t script = task.numbers[kRealtime].value_or(0);
  if (submit && start && *start < *submit - kClockSlack) return false;
  // The engine may notice a start late.
  if (start && complete && *complete - *start < script - 10 * kMinute) return false;
  if (start && complete && *complete < *start - kClockSlack) return false;
  if (!submit || !complete) return true;
  const std::optional<int64_t> duration = task.numbers[kDuration];
  return duration ? std::abs(*complete - *submit - *duration) <= kClockSlack
                  : *complete - *submit >= script - kClockSlack;
}

// A cached task has an earlier run's times.
std::vector<Task*> tasks_that_ran(Run& run) {
  std::vector<Task*> tasks;
  for (Task& task : run.tasks) {
    if (task.status != Status::kCached) tasks.push_back(&task);
  }
  if (tasks.empty()) {
    for (Task& task : run.tasks) tasks.push_back(&task);
  }
  return tasks;
}

// Chooses between the two moments at which the local clock shows one time. The engine writes a task's row
// when it ends, and mostly submits tasks in the order of their ids.
class RepeatedHour {
 public:
  explicit RepeatedHour(const std::vector<Task*>& tasks) : tasks_(tasks) {}

  // Returns how many tasks had such a time.
  uint64_t resolve() {
    const auto count = static_cast<uint64_t>(std::ranges::count_if(tasks_, is_ambiguous));
    if (count == 0) return 0;
    for (const Task* task : tasks_) {
      if (const auto id = task->numbers[kId]) by_id_[*id] = task;
    }
    if (move_beginning()) return count;
    latest_end_ = 0;
    for (Task* task : tasks_) {
      if (is_ambiguous(task)) choose(*task);
      latest_end_ = stated_end(*task).value_or(latest_end_);
    }
    return count;
  }

 private:
  static bool is_ambiguous(const Task* task) { return task->repeats != std::array<int32_t, 3>{}; }

  // With the second reading of its moments from `first` on.
  static Stamps reading(const Task& task, size_t first) {
    Stamps stamps = stamps_of(task);
    for (size_t index = first; index < stamps.size(); ++index) {
      if (auto& stamp = stamps[index]) *stamp += task.repeats[index];
    }
    return stamps;
  }

  bool is_in_order(const Task& task, const Stamps& stamps) const {
    if (stated_end(task, stamps).value_or(INT64_MAX) < latest_end_ - kMinute) return false;
    const std::optional<int64_t> id = task.numbers[kId];
    const std::optional<int64_t> submit = stamps.front();
    const auto previous = id && *id > 0 ? by_id_.find(*id - 1) : by_id_.end();
    if (previous == by_id_.end() || !submit) return true;
    const int64_t lead = previous->second->numbers[kSubmit].value_or(0) - *submit;
    return lead <= kMinute || lead > task.repeats.front();
  }

  void choose(Task& task) {
    std::optional<Stamps> best;
    for (const size_t first : {3, 0, 2, 1}) {
      const Stamps stamps = reading(task, first);
      if (!is_plausible(task, stamps)) continue;
      const bool is_ordered = is_in_order(task, stamps);
      if (!best || is_ordered) best = stamps;
      if (is_ordered) break;
    }
    if (best) set_stamps(task, *best);
  }

  // Before the first task that was submitted after that hour. Nothing if one was submitted before it.
  std::optional<int64_t> pause_after_hour() const {
    int64_t first_certain = INT64_MAX;
    int64_t first_ambiguous = INT64_MAX;
    for (const Task* task : tasks_) {
      int64_t& first = task->repeats.front() != 0 ? first_ambiguous : first_certain;
      first = std::min(first, task->numbers[kSubmit].value_or(first));
    }
    if (first_certain <= first_ambiguous) return std::nullopt;
    int64_t last_end = first_ambiguous;
    for (const Task* task : tasks_) {
      if (const int64_t end = stated_end(*task).value_or(0); end - kClockSlack <= first_certain)
        last_end = std::max(last_end, end);
    }
    return first_certain - last_end;
  }

  // A run that begins in that hour began in its second pass, unless something speaks against it. True if so.
  bool move_beginning() {
    const std::optional<int64_t> pause = pause_after_hour();
    if (!pause) return false;
    std::vector<Stamps> originals;
    originals.reserve(tasks_.size());
    for (Task* task : tasks_) {
      originals.push_back(stamps_of(*task));
      set_stamps(*task, reading(*task, 0));
    }
    bool fits = pause_after_hour() <= pause;
    for (const Task* task : tasks_) {
      const Stamps stamps = stamps_of(*task);
      if (is_ambiguous(task)) fits = fits && is_plausible(*task, stamps) && is_in_order(*task, stamps);
      latest_end_ = stated_end(*task).value_or(latest_end_);
    }
    for (size_t row = 0; !fits && row < tasks_.size(); ++row) set_stamps(*tasks_[row], originals[row]);
    return fits;
  }

  const std::vector<Task*>& tasks_;
  std::unordered_map<int64_t, const Task*> by_id_;
  int64_t latest_end_ = 0;
};

// What must be added to the task's `complete`, if the dates are of another zone than ours and its clocks
// changed.
int64_t change_within(const Task& task) {
  constexpr int64_t kQuarter = 15 * kMinute;
  const auto [submit, start, complete] = stamps_of(task);
  const std::optional<int64_t> duration = task.numbers[kDuration];
  if (!complete || (!submit && !start)) return 0;
  if (submit && duration) {
    const int64_t change = *duration - (*complete - *submit);
    const int64_t quarters = (change + (change < 0 ? -kClockSlack : kClockSlack)) / kQuarter * kQuarter;
    return std::abs(change - quarters) <= kClockSlack ? quarters : change;
  }
  const std::optional<int64_t> script = task.numbers[kRealtime];
  const int64_t lack = script.value_or(0) - (*complete - std::max(submit.value_or(0), start.value_or(0)));
  return task.has_local_dates && lack > (script ? kHour - kQuarter : kClockSlack) && lack <= kHour + kMinute
             ? kHour
             : 0;
}

// The start is on the side of the change that leaves room for the script, and little more.
void repair_task(Task& task, int64_t change) {
  auto [submit, start, complete] = stamps_of(task);
  complete = complete.value_or(0) + change;
  if (start && submit) {
    const std::optional<int64_t> script = task.numbers[kRealtime];
    const auto fits = [&, submitted = *submit, end = *complete](int64_t moment) {
      return moment >= submitted - kClockSlack && moment <= end - script.value_or(0) + (script ? kMinute : 0);
    };
    if (fits(*start + change) && (!fits(*start) || (script && change > 0))) *start += change;
  }
  set_stamps(task, {submit, start, complete});
}

// By row, whether its task lies wholly after the change that the witness spans. The first of those comes
// where the ends leap, or else after the witness.
std::vector<bool> rows_after_change(const std::vector<Task*>& tasks, const std::vector<int64_t>& changes,
                                    size_t witness) {
  const int64_t change = changes[witness];
  const int64_t earliest = tasks[witness]->numbers[kSubmit].value_or(0);
  std::vector<bool> is_after(tasks.size());
  bool has_changed = false;
  int64_t previous = change > 0 ? 0 : earliest;
  for (size_t row = 0; row < tasks.size(); ++row) {
    const Task& task = *tasks[row];
    const int64_t end = stated_end(task).value_or(previous);
    const int64_t leap = end - std::exchange(previous, end);
    const bool may_be =
        changes[row] == 0 && task.numbers[kSubmit].value_or(earliest - change) + change >= earliest;
    const bool leaps = change > 0 ? leap < -kMinute : leap >= -change;
    has_changed = has_changed || row == witness || (may_be && leaps);
    is_after[row] = has_changed && may_be;
  }
  return is_after;
}

// It moves none unless that leaves the rows in order of their ends.
void move_later_tasks(const std::vector<Task*>& tasks, const std::vector<bool>& is_after, int64_t change) {
  int64_t latest_end = 0;
  for (size_t row = 0; row < tasks.size(); ++row) {
    const std::optional<int64_t> stated = stated_end(*tasks[row]);
    if (!stated) continue;
    const int64_t end = *stated + (is_after[row] ? change : 0);
    if (end < latest_end - kMinute) return;
    latest_end = std::max(latest_end, end);
  }
  for (size_t row = 0; row < tasks.size(); ++row) {
    Stamps stamps = stamps_of(*tasks[row]);
    // An aborted task comes last, whenever it was submitted.
    if (!is_after[row] || stamps.front().value_or(0) + change > latest_end) continue;
    for (auto& stamp : stamps) {
      if (stamp) *stamp = std::max<int64_t>(*stamp + change, 0);
    }
    set_stamps(*tasks[row], stamps);
  }
}

// Returns how many tasks span such a change.
uint64_t undo_foreign_change(const std::vector<Task*>& tasks) {
  std::vector<int64_t> changes;
  changes.reserve(tasks.size());
  for (Task* task : tasks) {
    changes.push_back(change_within(*task));
    if (changes.back() != 0) repair_task(*task, changes.back());
  }
  const auto witness = std::ranges::find_if(
      changes, [](int64_t change) { return std::abs(change) == kHour || std::abs(change) == kHour / 2; });
  if (witness != changes.end())
    move_later_tasks(tasks, rows_after_change(tasks, changes, witness - changes.begin()), *witness);
  return changes.size() - std::ranges::count(changes, 0);
}

// A task lasts at least as long as its script. True if only a step of the clock explains its moments.
bool fit_script(Task& task) {
  auto [submit, start, complete] = stamps_of(task);
  const std::optional<int64_t> script = task.numbers[kRealtime];
  std::optional<int64_t> end = stated_end(task);
  bool has_stepped = submit && start && *start < *submit - kClockSlack;
  if (submit && start && has_stepped) {
    if (end) complete = end = *end + (*submit - *start);
    start = submit;
  }
  const std::optional<int64_t> first = submit ? submit : start;
  if (first && end && script && *end - *first < *script - kClockSlack) {
    complete = std::max(*first, start.value_or(0)) + *script;
    has_stepped = true;
  } else if (start && end && script && *end - *start < *script - kClockSlack) {
    // An engine that polls a cluster notices a start late.
    start = *end - *script;
  }
  set_stamps(task, {submit, start, complete});
  return has_stepped;
}

}  // namespace

void undo_clock_changes(Run& run, io::Findings& findings) {
  const std::vector<Task*> tasks = tasks_that_ran(run);
  const std::string path = run.path + ": ";
  findings.note_of(path + "the dates of ", RepeatedHour(tasks).resolve(), "task",
                   " are in the hour that daylight saving repeats, and are placed by the order of the rows");
  findings.warn_of(path + "the clocks changed during ", undo_foreign_change(tasks), "task",
                   ", whose length is taken from its other columns; set TZ to the zone of the run");
  uint64_t stepped = 0;
  for (Task* task : tasks) stepped += fit_script(*task) ? 1 : 0;
  findings.warn_of(path + "the clock was set back during ", stepped, "task",
                   ", whose length is taken from its script; later tasks may be drawn too early");
}

}  // namespace extrae::readers::nextflow
