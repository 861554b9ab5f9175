// The metrics of the POP centre of excellence.
#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/tables.h"
#include "offline/analyse/tables/workers.h"

namespace extrae::report {
namespace {

using model::kWholeRun;
using model::kWithinMpi;

// Parallel efficiency, and its factors load balance and communication efficiency.
std::array<double, 3> efficiencies(const Durations& useful, uint64_t runtime) {
  const double mean = static_cast<double>(useful.sum) / static_cast<double>(useful.count);
  const auto most = static_cast<double>(useful.max);
  return {mean / static_cast<double>(runtime), mean / most, most / static_cast<double>(runtime)};
}

void add_efficiency_row(const TableInput& input, const Workers& workers, size_t scope, const char* name,
                        Table& table) {
  Durations useful;
  Durations outside_mpi;
  for (const Worker& worker : workers.counted) {
    useful.add(worker.useful[scope]);
    outside_mpi.add(worker.outside_mpi[scope]);
  }
  if (useful.max == 0 || workers.runtime[scope] == 0) return;
  const uint64_t runtime = std::max(workers.runtime[scope], useful.max);
  const auto whole = efficiencies(useful, runtime);
  const auto mpi = efficiencies(outside_mpi, runtime);
  std::vector<Cell> row{name,    100 * whole[0], 100 * whole[1], 100 * whole[2],  useful.count,
                        runtime, useful.mean(),  useful.max,     workers.left_out};
  const bool is_divided =
      workers.is_hybrid && !input.header.is_profile &&
      std::ranges::any_of(input.whole_totals.threads, [](const model::ThreadTimes& thread) {
        return thread.work[kWholeRun].communicating > 0;
      });
  for (const double factor : mpi) row.push_back(is_divided ? Cell(100 * factor) : Cell());
  for (size_t factor = 0; factor < mpi.size(); ++factor)
    row.push_back(is_divided ? percentage(whole[factor], mpi[factor]) : Cell());
  table.rows.push_back(std::move(row));
}

void add_efficiency_notes(const Workers& workers, size_t scope, Table& table) {
  uint64_t threads = 0;
  uint64_t useful = 0;
  for (const Worker& worker : workers.counted) {
    threads += worker.threads;
    add_to(useful, worker.useful[scope]);
  }
  note_of("It leaves out ", workers.left_out, "thread", " with no part in the parallel work.", table);
  if (threads > workers.counted.size()) {
    table.notes.push_back(io::counted(threads, "thread") + " count as " +
                          std::to_string(workers.counted.size()) + ", since no more were alive at once.");
  }
  if (!std::ranges::all_of(workers.counted, &Worker::has_recorded_waits)) {
    table.notes.emplace_back(
        "The useful time of a thread with no recorded call of MPI or OpenMP is its CPU time, which includes "
        "spinning.");
  }
  if (workers.off_cpu[scope] > useful / 10) {
    table.notes.push_back("Of the useful time, at least " + time_and_share(workers.off_cpu[scope], useful) +
                          " was spent asleep, blocked or without a core.");
  }
  if (workers.paused[scope] > 0)
    table.notes.push_back("The runtime leaves out " + human_time(workers.paused[scope]) +
                          " with tracing paused.");
  if (const uint64_t more = workers.most_paused[scope] - workers.paused[scope];
      more > workers.runtime[scope] / 100)
    table.notes.push_back("Some tasks paused tracing for up to " + human_time(more) +
                          " more than others, which counts as not useful.");
}

void add_efficiency(const TableInput& input, Table& table) {
  const Workers workers = find_workers(input.whole.header(), input.whole_totals, input.window);
  const size_t scope = input.window.is_whole() ? kWholeRun : kWithinMpi;
  // Those threads may have worked meanwhile. Beside MPI or OpenMP they are taken for helpers.
  if (!input.whole_totals.is_parallel && workers.unmeasured[scope] > workers.runtime[scope] / 10) {
    table.notes.push_back(
        "There is no figure, since the CPU time of " + human_time(workers.unmeasured[scope]) +
        " of the threads' time is not known, as after a kill or at the edges of a stretch.");
    return;
  }
  if (input.window.is_whole()) {
    const bool is_shmem = input.totals.outer_library == model::Paradigm::kShmem;
    add_efficiency_row(input, workers, kWholeRun, "whole run", table);
    add_efficiency_row(input, workers, kWithinMpi,
                       is_shmem ? "shmem_init to shmem_finalize" : "MPI_Init to MPI_Finalize", table);
  } else {
    add_efficiency_row(input, workers, kWithinMpi, "stretch", table);
  }
  if (table.rows.empty()) {
    table.notes.emplace_back("No thread is known to have worked, by its CPU time or by recorded waits.");
  } else {
    add_efficiency_notes(workers, scope, table);
    if (!input.whole_totals.is_parallel &&
        std::ranges::none_of(input.whole_totals.threads, &model::ThreadTimes::cpu_span))
      table.notes.emplace_back(
          "The trace has no CPU times, so these are upper bounds: a wait that it did not record counts as "
          "useful.");
  }
}

// Earlier, a process whose records were overwritten would count as idle.
void add_efficiency_from(uint64_t complete_from, const TableInput& input, Table& table) {
  model::Window window = input.window;
  window.from = complete_from;
  io::Findings repeated;
  const Totals totals = collect(input.whole, {.stretch = window}, repeated);
  table.notes.push_back("It counts from " + human_time(complete_from) +
                        " on, since some processes have not kept what came before.");
  add_efficiency({.trace = input.trace,
                  .header = input.header,
                  .totals = input.totals,
                  .findings = input.findings,
                  .window = window,
                  .whole = input.whole,
                  .whole_totals = totals},
                 table);
}

}  // namespace

Table efficiency_table(const TableInput& input) {
  Table table{"efficiency",
              "Efficiency",
              {{"scope"},
               {"parallel_efficiency_percent", Unit::kPercent},
               {"load_balance_percent", Unit::kPercent},
               {"communication_efficiency_percent", Unit::kPercent},
               {"threads", Unit::kCount},
               {"runtime_ns", Unit::kNanoseconds},
               {"mean_useful_ns", Unit::kNanoseconds},
               {"max_useful_ns", Unit::kNanoseconds},
               {"threads_left_out", Unit::kCount},
               {"mpi_efficiency_percent", Unit::kPercent},
               {"mpi_load_balance_percent", Unit::kPercent},
               {"mpi_communication_percent", Unit::kPercent},
               {"openmp_efficiency_percent", Unit::kPercent},
               {"openmp_load_balance_percent", Unit::kPercent},
               {"openmp_communication_percent", Unit::kPercent}}};
  if (input.header.is_workflow) {
    table.notes.emplace_back(
        "A workflow's rows are not threads, so it has no efficiency. The table processes has its use of the "
        "CPU.");
    return table;
  }
  const uint64_t complete_from = input.whole.header().complete_from;
  if (complete_from <= input.window.from) {
    add_efficiency(input, table);
  } else if (complete_from < std::min(input.window.to, input.whole.header().duration)) {
    add_efficiency_from(complete_from, input, table);
  } else {
    table.notes.emplace_back("There is no figure, since some processes have not kept this stretch.");
  }
  return table;
}

}  // namespace extrae::report
