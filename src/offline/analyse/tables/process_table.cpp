// The processes of a workflow.
#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

Cell sum_or_nothing(const Durations& durations) { return durations.count > 0 ? Cell(durations.sum) : Cell(); }

void note_unknown_times(const Totals& totals, Table& table) {
  uint64_t started = 0;
  uint64_t whole = 0;
  uint64_t scripts = 0;
  uint64_t estimates = 0;
  for (uint32_t index = 0; index < totals.processes.end(); ++index) {
    const model::ProcessTotals& process = totals.processes[index];
    started += process.started;
    whole += process.running.count;
    scripts += process.script.count;
    estimates += process.estimated_starts;
  }
  note_of("The input has no start for ", estimates, "task",
          ", so Nextflow's realtime, or else the duration, counts as running.", table);
  if (estimates > 0 && scripts > 0)
    table.notes.emplace_back("Queueing and staging then count only together, as overhead.");
  note_of("Only the running and queued times count ", started - whole, "task", " that an edge cuts.", table);
  note_of("Script, staging and overhead leave out ", whole - scripts, "task",
          " with no script time. Nextflow times only a script that succeeds, and only with extrae.metrics = "
          "true or -with-trace.",
          table);
}

}  // namespace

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
               {"longest_task"},
               {"script_ns", Unit::kNanoseconds},
               {"staging_ns", Unit::kNanoseconds},
               {"overhead_ns", Unit::kNanoseconds}}};
  const auto& processes = input.totals.processes;
  const auto weight = [&](uint32_t index) {
    return std::pair(processes[index].running_time, processes[index].tasks);
  };
  for (const uint32_t index : heaviest_first(processes, weight)) {
    const model::ProcessTotals& process = processes[index];
    const Durations& running = process.running;
    const bool has_run = running.count > 0;
    // A file may give neither times nor lengths.
    const bool knows_running = has_run || input.header.has_times || process.cached == process.tasks;
    table.rows.push_back(
        {index == kOther ? kOtherName : processes.key(index).name(), process.tasks, process.failed,
         process.unfinished, process.cached, knows_running ? Cell(process.running_time) : Cell(),
         has_run ? Cell(running.min) : Cell(), has_run ? Cell(running.mean()) : Cell(),
         has_run ? Cell(running.max) : Cell(), sum_or_nothing(process.queued),
         percentage(process.cpu_time, process.measured_time),
         process.peak_memory ? Cell(*process.peak_memory) : Cell(),
         process.longest_task.category != nullptr ? Cell(process.longest_task.name()) : Cell(),
         sum_or_nothing(process.script), sum_or_nothing(process.staging), sum_or_nothing(process.overhead)});
  }
  if (table.rows.empty())
    table.notes.emplace_back(input.header.is_workflow ? "It has no task."
                                                      : "The trace is not of a workflow.");
  note_unknown_times(input.totals, table);
  note_overflow(processes, "processes", table);
  return table;
}

}  // namespace extrae::report
