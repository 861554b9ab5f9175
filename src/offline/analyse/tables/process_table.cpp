// The processes of a workflow.
#include "offline/analyse/tables/tables.h"

namespace extrae::report {

Table process_table(const TableInput& input) {
  Table table{"processes",
              "Processes, by running time",
              {{"process"},
               {"tasks", Unit::kCount},
               {"failed", Unit::kCount},
               {"unfinished", Unit::kCount},
               {"cached", Unit::kCount},
               {"running_ns", Unit::kNanoseconds},
               {"min_ns", Unit::kNanoseconds},
               {"mean_ns", Unit::kNanoseconds},
               {"max_ns", Unit::kNanoseconds},
               {"queued_ns", Unit::kNanoseconds},
               {"cpu_percent", Unit::kPercent},
               {"peak_memory_bytes", Unit::kBytes},
               {"longest_task"}}};
  const auto& processes = input.totals.processes;
  const auto weight = [&](uint32_t index) {
    return std::pair(processes[index].running.sum, processes[index].tasks);
  };
  for (const uint32_t index : heaviest_first(processes, weight)) {
    const model::ProcessTotals& process = processes[index];
    const Durations& running = process.running;
    const bool has_run = running.count > 0;
    table.rows.push_back(
        {index == kOther ? kOtherName : processes.key(index).name(), process.tasks, process.failed,
         process.unfinished, process.cached, running.sum, has_run ? Cell(running.min) : Cell(),
         has_run ? Cell(running.mean()) : Cell(), has_run ? Cell(running.max) : Cell(), process.queued,
         percentage(process.cpu_time, process.measured_time),
         process.peak_memory ? Cell(*process.peak_memory) : Cell(),
         process.longest_task.category != nullptr ? Cell(process.longest_task.name()) : Cell()});
  }
  if (table.rows.empty()) table.notes.emplace_back("The trace is not of a workflow.");
  note_overflow(processes, "processes", table);
  return table;
}

}  // namespace extrae::report
