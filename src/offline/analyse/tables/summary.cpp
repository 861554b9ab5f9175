// One screen: a row of totals, and the first rows of those tables that the trace has something for.
#include <functional>

#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

constexpr size_t kMostRegions = 8;
constexpr size_t kMostSlowCalls = 5;
constexpr size_t kMostFunctions = 8;
constexpr size_t kMostProcesses = 12;
constexpr size_t kMostOfOthers = 4;

void add_figure(const char* name, Unit unit, Cell value, Table& summary) {
  summary.columns.push_back({name, unit});
  summary.rows.front().push_back(std::move(value));
}

void add_part(Table part, size_t most_rows, Table& summary) {
  if (part.rows.empty()) return;
  if (const size_t dropped = keep_rows(part, most_rows))
    part.title += ": the first " + std::to_string(most_rows) + " of " + std::to_string(most_rows + dropped);
  summary.parts.push_back(std::move(part));
}

template <typename Key, typename Value, typename Amount>
uint64_t sum_of(const BoundedMap<Key, Value>& map, Amount amount) {
  uint64_t sum = 0;
  for (uint32_t index = 0; index < map.end(); ++index) add_to(sum, std::invoke(amount, map[index]));
  return sum;
}

void add_figures(const TableInput& input, Table& summary) {
  const model::Header& header = input.header;
  const Totals& totals = input.totals;
  const uint64_t missing = sum_of_metrics(totals, model::Metric::Meaning::kMissingRecords);
  add_figure("duration_ns", Unit::kNanoseconds, header.has_times ? Cell(header.duration) : Cell(), summary);
  if (header.is_workflow) {
    add_figure("processes", Unit::kCount, uint64_t{totals.processes.end() - 1}, summary);
    add_figure("tasks", Unit::kCount, sum_of(totals.processes, &model::ProcessTotals::tasks), summary);
    add_figure("failed", Unit::kCount, sum_of(totals.processes, &model::ProcessTotals::failed), summary);
    add_figure("unfinished", Unit::kCount, sum_of(totals.processes, &model::ProcessTotals::unfinished),
               summary);
    add_figure("cached", Unit::kCount, sum_of(totals.processes, &model::ProcessTotals::cached), summary);
    const uint64_t running = sum_of(totals.processes, &model::ProcessTotals::running_time);
    add_figure("running_ns", Unit::kNanoseconds, running > 0 || header.has_times ? Cell(running) : Cell(),
               summary);
    Durations queued;
    for (uint32_t index = 0; index < totals.processes.end(); ++index)
      queued.add(totals.processes[index].queued);
    add_figure("queued_ns", Unit::kNanoseconds, queued.count > 0 ? Cell(queued.sum) : Cell(), summary);
  } else {
    add_figure("tasks", Unit::kCount, uint64_t{header.topology.tasks.size()}, summary);
    const bool knows_threads = std::ranges::all_of(header.topology.threads, &model::Thread::count);
    add_figure("threads", Unit::kCount, knows_threads ? Cell(count_threads(header.topology)) : Cell(),
               summary);
    add_figure("events", Unit::kCount, header.event_count, summary);
    add_figure("messages", Unit::kCount,
               sum_of(totals.task_pairs, [](const model::PairTotals& pair) { return pair.all.count; }),
               summary);
    add_figure("bytes", Unit::kBytes,
               sum_of(totals.task_pairs, [](const model::PairTotals& pair) { return pair.all.bytes; }),
               summary);
  }
  add_figure("missing_records", Unit::kCount, missing > 0 ? Cell(missing) : Cell(), summary);
}

Table failures_among(Table processes) {
  processes.name = "failures";
  processes.title = "Processes with failed or unfinished tasks";
  processes.notes.clear();
  keep_columns(processes, {"process", "tasks", "failed", "unfinished"});
  const Cell none = uint64_t{0};
  std::erase_if(processes.rows,
                [&](const std::vector<Cell>& row) { return row[2] == none && row[3] == none; });
  return processes;
}

// Flows within a task, such as an executor's, are none.
bool has_traffic(const Totals& totals) {
  const auto& pairs = totals.task_pairs;
  for (uint32_t index = 1; index < pairs.end(); ++index) {
    if (pairs.key(index).first != pairs.key(index).second || pairs[index].all.bytes > 0) return true;
  }
  return pairs.has_overflowed();
}

Table findings_table(const io::Findings& findings) {
  Table table{"findings", "Losses, repairs and notes", {{"kind"}, {"text"}}};
  for (const auto& [severity, kind] : {std::pair(io::Severity::kDamage, "damage"),
                                       {io::Severity::kWarning, "warning"},
                                       {io::Severity::kNote, "note"}}) {
    for (const io::Finding& finding : findings.all()) {
      if (finding.severity == severity) table.rows.push_back({kind, finding.text});
    }
  }
  return table;
}

}  // namespace

Table summary_table(const TableInput& input) {
  Table summary{"summary", "Summary", {}, {{}}};
  add_figures(input, summary);

  Table processes = process_table(input);
  keep_columns(processes, {"process", "tasks", "running_ns", "mean_ns", "max_ns", "queued_ns", "staging_ns",
                           "cpu_percent", "peak_memory_bytes"});
  add_part(std::move(processes), kMostProcesses, summary);
  add_part(failures_among(process_table(input)), kMostOfOthers, summary);

  Table regions = region_table(input, kMostRegions, [](const model::Category& category) {
    return category.role.action != model::Action::kWorkflowProcess;
  });
  keep_columns(regions, {"region", "calls", "inclusive_ns", "exclusive_ns", "share_percent", "mean_ns",
                         "max_ns", "imbalance_percent", "cpu_ns"});
  add_part(std::move(regions), kMostRegions, summary);
  Table slowest = outlier_table(input, kMostSlowCalls);
  keep_columns(slowest, {"region", "start_ns", "duration_ns", "open_ns", "usual_ns", "cpu_ns", "thread",
                         "attributes", "cause_calls", "share_percent", "cause", "cause_attributes"});
  add_part(std::move(slowest), kMostSlowCalls, summary);
  add_part(sample_table(input), kMostFunctions, summary);
  Table locks = lock_table(input);
  keep_columns(locks, {"lock", "count", "wait_ns", "site", "holder"});
  add_part(std::move(locks), kMostOfOthers, summary);
  add_part(counter_table(input), kMostOfOthers, summary);

  Table pairs = task_pair_table(input, kMostOfOthers);
  keep_columns(pairs, {"sender", "receiver", "count", "bytes", "sender_name", "receiver_name"});
  if (has_traffic(input.totals)) add_part(std::move(pairs), kMostOfOthers, summary);
  if (input.whole_totals.is_parallel && !input.header.is_workflow) {
    Table efficiency = efficiency_table(input);
    keep_columns(efficiency, {"scope", "parallel_efficiency_percent", "load_balance_percent",
                              "communication_efficiency_percent", "runtime_ns", "mpi_efficiency_percent",
                              "openmp_efficiency_percent"});
    add_part(std::move(efficiency), kMostOfOthers, summary);
  }
  add_part(findings_table(input.findings), kMostOfOthers, summary);
  return summary;
}

}  // namespace extrae::report
