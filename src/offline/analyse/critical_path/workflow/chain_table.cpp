#include "offline/analyse/critical_path/workflow/chain_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/tables.h"

namespace extrae::report::workflow {
namespace {

// A task may be submitted before the one that it follows is stamped complete. Here that time counts once.
struct Sums {
  uint64_t tasks = 0;
  uint64_t total = 0;
  uint64_t running = 0;
  uint64_t queued = 0;
  uint64_t queued_or_staging = 0;  // before an estimated start
  bool knows_queued = false;

  void add(const Task& task, uint64_t since, const model::Window& window) {
    const auto part = [&](uint64_t begin, uint64_t end) {
      return window.overlap(std::max(begin, since), end);
    };
    ++tasks;
    total += part(task.submit, task.end);
    running += part(task.end - task.running, task.end);
    (task.has_estimated_start ? queued_or_staging : queued) += part(task.submit, task.submit + task.queued);
    knows_queued = knows_queued || tells_queued_time(task);
  }

  static bool tells_queued_time(const Task& task) {
    return task.queued + task.running > 0 && !task.has_estimated_start && !task.has_estimated_submission;
  }
};

Cell name_of(Link link) {
  constexpr std::array kNames{"", "producer", "failed attempt", "slot", "last to end"};
  return link != Link::kNone ? Cell(kNames.at(static_cast<size_t>(link))) : Cell();
}

Cell only_if(bool is_known, uint64_t time) { return is_known ? Cell(time) : Cell(); }

class ChainWriter {
 public:
  ChainWriter(const Chain& chain, const model::Window& window)
      : chain_(chain), window_(window), engine_start_(window.overlap(0, chain.engine_start)) {}

  Table write() && {
    uint64_t now = chain_.engine_start;
    for (const Step& step : chain_.steps) {
      const bool is_first = &step == chain_.steps.data();
      if (window_.meets(is_first ? 0 : std::min(now, step.task->submit), step.task->end))
        add(step, now, is_first);
      now = std::max(now, step.task->end);
    }
    length_ = window_.overlap(0, now);
    if (table_.rows.empty()) {
      table_.notes.emplace_back("The last task has ended by then.");
    } else {
      add_notes();
      table_.parts.push_back(by_process());
    }
    return std::move(table_);
  }

 private:
  void add(const Step& step, uint64_t now, bool is_first) {
    const Task& task = *step.task;
    const uint64_t gap = window_.overlap(now, task.submit);
    const uint64_t duration = window_.overlap(task.submit, task.end);
    const bool is_whole = duration == task.end - task.submit;
    table_.rows.push_back(
        {task.region.name(), task.process.category != nullptr ? Cell(task.process.name()) : Cell(),
         window_.clamp(task.submit), window_.clamp(task.end), duration, gap,
         only_if(Sums::tells_queued_time(task), window_.overlap(task.submit, task.submit + task.queued)),
         only_if(task.queued + task.running > 0, window_.overlap(task.end - task.running, task.end)),
         only_if(task.script && is_whole && !task.is_moment(), task.script.value_or(0)),
         only_if(task.pending.has_value(), window_.overlap(task.ready(), task.submit)),
         only_if(is_first && engine_start_ > 0, engine_start_), name_of(step.link),
         step.is_inferred() ? Cell("yes") : Cell()});
    table_.weights.push_back(duration + gap);
    gaps_ += gap;
    inferred_ += step.is_inferred() ? 1 : 0;
    rounding_ = std::max(rounding_, task.rounding);
    all_.add(task, now, window_);
    processes_[task.process.category != nullptr ? task.process.name() : task.region.name()].add(task, now,
                                                                                                window_);
  }

  // Several tasks of the chain may have waited at once.
  uint64_t time_waiting_for_slots() const {
    uint64_t time = 0;
    uint64_t counted_from = UINT64_MAX;
    for (const Step& step : chain_.steps | std::views::reverse) {
      if (step.link != Link::kSlot || !step.task->pending) continue;
      const Task& task = *step.task;
      const uint64_t ready = task.ready();
      time += window_.overlap(ready, std::min(task.submit, counted_from));
      counted_from = std::min(counted_from, ready);
    }
    return time;
  }

  void add_notes() {
    std::vector<std::string> parts;
    const auto add_part = [&](const char* name, uint64_t time, bool is_shown) {
      if (is_shown) parts.push_back(fmt::format("{} {}", name, time_and_share(time, length_)));
    };
    const uint64_t unknown = all_.total - all_.running - all_.queued - all_.queued_or_staging;
    add_part("the engine's start", engine_start_, engine_start_ > 0);
    add_part("running", all_.running, true);
    add_part("queued", all_.queued, all_.knows_queued);
    add_part("queued or staging", all_.queued_or_staging, all_.queued_or_staging > 0);
    add_part("queued or running", unknown, unknown > all_.tasks);  // a moment is drawn with 1 ns
    add_part("gaps", gaps_, true);
    table_.notes.push_back(fmt::format("The path takes {}, in {}: {}.", human_time(length_),
                                       io::counted(all_.tasks, "task"), fmt::join(parts, ", ")));
    if (const uint64_t waiting = time_waiting_for_slots()) {
      table_.notes.push_back(
          fmt::format("Its tasks waited for a slot during {} of that. Each then follows the "
                      "task whose end made room.",
                      time_and_share(waiting, length_)));
    }
    note_of("It has ", inferred_, "inferred step", ", which only the times or names suggest.", table_);
    if (rounding_ > 0)
      table_.notes.push_back("The input's times are rounded, so a gap may be off by " +
                             human_time(rounding_) + ".");
  }

  Table by_process() const {
    Table table{"critical-path-processes",
                "Critical path, by process",
                {{"process"},
                 {"tasks", Unit::kCount},
                 {"total_ns", Unit::kNanoseconds},
                 {"share_percent", Unit::kPercent},
                 {"queued_ns", Unit::kNanoseconds},
                 {"running_ns", Unit::kNanoseconds}}};
    const auto share = [&](uint64_t time) {
      return percentage(static_cast<double>(time), static_cast<double>(length_));
    };
    for (const auto& [name, sums] : processes_) {
      table.rows.push_back({name, sums.tasks, sums.total, share(sums.total),
                            only_if(sums.knows_queued, sums.queued),
                            only_if(sums.running + sums.queued + sums.queued_or_staging > 0, sums.running)});
    }
    for (const auto& [name, time] : {std::pair("(engine's start)", engine_start_), {"(gaps)", gaps_}}) {
      if (time > 0) table.rows.push_back({name, Cell(), time, share(time), Cell(), Cell()});
    }
    std::ranges::stable_sort(table.rows, std::greater(),
                             [](const auto& row) { return std::get<uint64_t>(row[2]); });
    return table;
  }

  const Chain& chain_;
  model::Window window_;
  uint64_t engine_start_;
  uint64_t length_ = 0;
  uint64_t gaps_ = 0;
  uint64_t inferred_ = 0;
  uint64_t rounding_ = 0;
  Sums all_;
  std::map<std::string, Sums> processes_;
  Table table_ = empty_chain_table();
};

}  // namespace

Table empty_chain_table() {
  return {"critical-path",
          "Critical path",
          {{"task"},
           {"process"},
           {"begin_ns", Unit::kNanoseconds},
           {"end_ns", Unit::kNanoseconds},
           {"duration_ns", Unit::kNanoseconds},
           {"gap_ns", Unit::kNanoseconds},
           {"queued_ns", Unit::kNanoseconds},
           {"running_ns", Unit::kNanoseconds},
           {"script_ns", Unit::kNanoseconds},
           {"pending_ns", Unit::kNanoseconds},
           {"engine_start_ns", Unit::kNanoseconds},
           {"follows"},
           {"inferred"}}};
}

Table chain_table(const Chain& chain, const model::Window& window) {
  return ChainWriter(chain, window).write();
}

}  // namespace extrae::report::workflow
