#include "offline/read/nextflow/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_map>

namespace extrae::readers::nextflow {
namespace {

using Moment = std::optional<int64_t>;

Moment either(Moment first, Moment second) { return first ? first : second; }
Moment after(Moment moment, Moment length) { return moment && length ? Moment(*moment + *length) : Moment(); }
Moment before(Moment moment, Moment length) {
  return moment && length ? Moment(std::max<int64_t>(*moment - *length, 0)) : Moment();
}

// A name is the process, then the tag or a number in parentheses.
void complete_names(Task& task) {
  auto& texts = task.texts;
  if (texts[kProcess].empty()) texts[kProcess] = texts[kName].substr(0, texts[kName].find(" ("));
  if (texts[kProcess].empty()) texts[kProcess] = "Task";
  if (!texts[kName].empty()) return;
  const std::optional<int64_t> id = task.numbers[kId];
  const std::string detail = texts[kTag].empty() && id ? std::to_string(*id) : texts[kTag];
  texts[kName] = detail.empty() ? texts[kProcess] : fmt::format("{} ({})", texts[kProcess], detail);
}

Moment end_of(const Task& task) {
  const auto& numbers = task.numbers;
  if (task.status == Status::kCutOff) return std::nullopt;
  const Moment stated = either(numbers[kComplete], after(numbers[kSubmit], numbers[kDuration]));
  const Moment length = either(numbers[kRealtime], numbers[kDuration]);
  return either(either(stated, numbers[kSeen]), after(either(numbers[kStart], numbers[kSubmit]), length));
}

Moment submit_of(const Task& task) {
  const auto& numbers = task.numbers;
  const Moment stated = either(numbers[kSubmit], before(numbers[kComplete], numbers[kDuration]));
  return either(either(stated, numbers[kStart]), either(before(numbers[kComplete], numbers[kRealtime]),
                                                        either(numbers[kComplete], numbers[kSeen])));
}

void note_rounding(Task& task, bool has_whole_seconds) {
  const bool uses_duration = !task.numbers[kSubmit] || !task.numbers[kComplete];
  const int64_t rounding = (uses_duration ? task.duration_rounding : 0) + (has_whole_seconds ? 1000 : 0);
  if (rounding > 0) task.numbers[kRounding] = rounding;
}

// The tables that need no times are made from a trace all the same, so each task gets a place in one.
void make_up_times(Run& run) {
  constexpr int64_t kLatest = 1'000'000'000'000;
  int64_t now = 0;
  for (Task& task : run.tasks) {
    auto& numbers = task.numbers;
    numbers[kStart] = numbers[kComplete] = numbers[kSeen] = std::nullopt;
    numbers[kSubmit] = now;
    now = (now + std::max(numbers[kDuration].value_or(0), numbers[kRealtime].value_or(0)) + 1) % kLatest;
  }
  run.has_start_column = false;
}

class Planner {
 public:
  Planner(Run& run, io::Findings& findings)
      : run_(run),
        findings_(findings),
        keeps_cached_times_(!run.is_journal && std::ranges::all_of(run.tasks, [](const Task& task) {
          return task.status == Status::kCached || !submit_of(task);
        })) {}

  Schedule plan() && {
    schedule_.has_times = run_.has_times;
    find_extent();
    for (Task& task : run_.tasks) place(task);
    place_waits();
    std::ranges::stable_sort(placements(), {}, [](const Placement& placement) {
      return std::pair(placement.task->numbers[kId], placement.submit);
    });
    unknown_producers_ = link_tasks(schedule_, run_.path);
    place_moments();
    pack();
    backward_arrows_ = time_arrows(schedule_);
    for (const Placement& placement : placements())
      schedule_.duration = std::max(schedule_.duration, placement.end);
    inferred_retries_ = link_retries(by_submit(false));
    report();
    return std::move(schedule_);
  }

 private:
  std::vector<Placement>& placements() { return schedule_.placements; }
  bool is_moment(const Task& task) const { return task.status == Status::kCached && !keeps_cached_times_; }
  int64_t since_origin(int64_t moment) const { return moment * kMillisecond - schedule_.origin; }

  void find_extent() {
    int64_t first = INT64_MAX;
    int64_t last = 0;
    const auto cover = [&](Moment moment) {
      first = std::min(first, moment.value_or(first));
      last = std::max(last, moment.value_or(last));
    };
    cover(run_.begin);
    cover(run_.end);
    cover(run_.last_alive);
    for (const Task& task : run_.tasks) {
      cover(task.numbers[kSeen]);
      if (is_moment(task)) continue;
      for (const Moment moment : {submit_of(task), task.numbers[kStart], end_of(task)}) cover(moment);
    }
    if (first == INT64_MAX) {
      throw io::Error(run_.path + (run_.tasks.empty()
                                       ? " lists no task"
                                       : " has no task with a time in submit, start or complete"));
    }
    for (const auto& [id, since] : run_.pending) cover(since);
    schedule_.origin = first * kMillisecond;
    schedule_.duration = std::max<int64_t>(since_origin(last), 1);
  }

  void place(Task& task) {
    complete_names(task);
    if (is_moment(task)) {
      const Moment seen = task.numbers[kSeen];
      placements().push_back({.task = &task,
                              .submit = seen ? since_origin(*seen) : 0,
                              .is_moment = true,
                              .has_phases = false,
                              .has_end = false});
      return;
    }
    const Moment submit = submit_of(task);
    if (!submit) {
      ++timeless_;
      return;
    }
    Placement placement{.task = &task, .submit = since_origin(*submit)};
    const auto& numbers = task.numbers;
    const bool is_unfinished = model::is_unfinished(task.status) && run_.has_times;
    Moment end = end_of(task);
    // A clock that was set back leaves no way to know the length.
    if (end && *end + kClockSlack < std::max(*submit, numbers[kStart].value_or(0))) end.reset();
    if (!end) ++(is_unfinished ? unfinished_ : endless_);
    if (end || is_unfinished) placement.end = end ? since_origin(*end) : schedule_.duration;
    placement.end = std::max(placement.end, placement.submit + 1);
    placement.has_end = end.has_value();
    placement.has_estimated_submission = !numbers[kSubmit] && !(numbers[kComplete] && numbers[kDuration]);
    placement.has_estimated_end =
        end && !numbers[kComplete] && !numbers[kSeen] && !(numbers[kSubmit] && numbers[kDuration]);
    placement.start = placement.end;
    placement.has_phases = end || is_unfinished;
    if (placement.has_phases) place_start(placement, is_unfinished);
    if (run_.has_times) note_rounding(task, has_whole_seconds_);
    placements().push_back(placement);
  }

  void place_start(Placement& placement, bool is_unfinished) {
    const auto& numbers = placement.task->numbers;
    if (const Moment start = numbers[kStart]) {
      placement.start = since_origin(*start);
    } else if (is_unfinished && !numbers[kRealtime]) {
      placement.has_phases = run_.has_start_column;
    } else {
      const Moment realtime = numbers[kRealtime];
      placement.start = realtime ? placement.end - *realtime * kMillisecond : placement.submit;
      placement.has_estimated_start = true;
    }
    placement.start = std::clamp(placement.start, placement.submit, placement.end);
  }

  // The engine may report that a task is pending just after it has submitted it.
  void place_waits() {
    std::unordered_map<int64_t, int64_t> unsubmitted = run_.pending;
    for (Task& task : run_.tasks) {
      const auto found = unsubmitted.find(task.numbers[kId].value_or(-1));
      const Moment submit = submit_of(task);
      if (found == unsubmitted.end() || !submit || is_moment(task)) continue;
      const int64_t since = std::min(found->second, *submit);
      task.numbers[kPendingTime] = *submit - since;
      schedule_.waits.push_back({since_origin(since), since_origin(*submit)});
      unsubmitted.erase(found);
    }
    for (const auto& [id, since] : unsubmitted)
      schedule_.waits.push_back({since_origin(since), std::nullopt});
  }

  std::vector<Placement*> by_submit(bool moments) {
    std::vector<Placement*> chosen;
    for (Placement& placement : placements()) {
      if (placement.is_moment == moments) chosen.push_back(&placement);
    }
    std::ranges::stable_sort(chosen, {}, &Placement::submit);
    return chosen;
  }

  // The engine may report a cached task after those that read its files. Those have greater ids, so one pass
  // from the last arrow moves whole chains.
  void place_moments() {
    for (size_t index = schedule_.arrows.size(); index-- > 0;) {
      const Arrow& arrow = schedule_.arrows[index];
      Placement& producer = placements()[arrow.producer];
      if (producer.is_moment)
        producer.submit = std::min(producer.submit, placements()[arrow.consumer].submit);
    }
    int64_t free_from = 0;
    for (Placement* moment : by_submit(true)) {
      moment->submit = std::max(moment->submit, free_from);
      moment->start = moment->end = free_from = moment->submit + 1;
    }
  }

  // In order of beginning, each takes the lowest free row, which needs no more rows than tasks overlap.
  void pack() {
    using Busy = std::pair<int64_t, uint32_t>;  // until when, and the row
    std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
    std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> free;
    for (Placement* placement : by_submit(false)) {
      for (; !busy.empty() && busy.top().first <= placement->submit; busy.pop()) free.push(busy.top().second);
      if (free.empty()) free.push(schedule_.rows++);
      placement->row = free.top();
      free.pop();
      busy.emplace(placement->end, placement->row);
    }
    for (Placement& placement : placements()) {
      if (placement.is_moment) placement.row = schedule_.rows;
    }
  }

  void report() {
    const std::string path = run_.path + ": ";
    if (!run_.has_times) {
      findings_.note(path +
                     "it does not say when its tasks ran, so there are only totals; add submit, start and "
                     "complete to trace.fields in nextflow.config");
      return;
    }
    findings_.note_of(
        path + "start times are estimates for ",
        std::ranges::count(placements(), true, &Placement::has_estimated_start), "task",
        run_.has_start_column
            ? " with none in the file"
            : ", from the end and realtime; add start and complete to trace.fields for the engine's own");
    findings_.note_of(
        path + "drew ", run_.is_journal ? 0 : std::ranges::count(placements(), true, &Placement::is_moment),
        "cached task", " as a moment at the beginning, since the file has an earlier run's times");
    findings_.note_of(path + "every task was cached, so the ", keeps_cached_times_ ? placements().size() : 0,
                      "task", " are shown when they first ran");
    findings_.note_of(path + "there is no attempt column; took ", inferred_retries_, "task",
                      " named like a failed one for a retry");
    findings_.note_of(path + "the run never submitted ",
                      std::ranges::count(schedule_.waits, Moment(), &Wait::end), "pending task",
                      ", which only the counter shows");
    findings_.note_of(path + "drew ", unfinished_, "unfinished task", " up to the end of the run");
    findings_.note_of(path + "no arrow for ", unknown_producers_, "input",
                      " that no task of this run made, such as the pieces of a split file");
    findings_.warn_of(path + "drew ", endless_, "task", " with no end as a moment");
    findings_.warn_of(path + "left out ", timeless_, "task", " with no time");
    findings_.warn_of(path + "left out ", backward_arrows_, "arrow",
                      " to a task that ended before its producer began");
  }

  Run& run_;
  io::Findings& findings_;
  bool keeps_cached_times_;
  bool has_whole_seconds_ =
      std::ranges::none_of(run_.tasks, &Task::has_milliseconds);  // as spreadsheets save dates
  Schedule schedule_;
  uint64_t timeless_ = 0;
  uint64_t endless_ = 0;
  uint64_t unfinished_ = 0;
  uint64_t inferred_retries_ = 0;
  uint64_t unknown_producers_ = 0;
  uint64_t backward_arrows_ = 0;
};

}  // namespace

Schedule plan(Run& run, io::Findings& findings) {
  if (!run.is_journal &&
      std::ranges::none_of(run.tasks, [](const Task& task) { return submit_of(task).has_value(); }))
    run.has_times = false;
  if (!run.has_times) make_up_times(run);
  return Planner(run, findings).plan();
}

}  // namespace extrae::readers::nextflow
