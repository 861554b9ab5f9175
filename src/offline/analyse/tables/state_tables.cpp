// Time in each state, and the efficiencies that follow from it.
#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

// The metrics of the POP centre of excellence.
void add_efficiencies(const char* scope, const std::vector<uint64_t>& useful, uint64_t runtime,
                      Table& table) {
  Durations times;
  for (const uint64_t time : useful) times.add(time);
  if (times.max == 0) return;
  const double mean = static_cast<double>(times.sum) / static_cast<double>(times.count);
  const auto most = static_cast<double>(times.max);
  table.rows.push_back({scope, percentage(mean, static_cast<double>(runtime)), percentage(mean, most),
                        percentage(most, static_cast<double>(runtime)), times.count, runtime, times.mean(),
                        times.max});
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
               {"max_useful_ns", Unit::kNanoseconds}}};
  const Totals& totals = input.totals;
  // A launcher or a shell that was traced beside the ranks is no part of the parallel program.
  const bool has_mpi = std::ranges::any_of(totals.mpi_lives, &model::MpiLife::has_calls);
  std::vector<uint64_t> whole_run;
  std::vector<uint64_t> within_mpi;
  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
  for (uint32_t thread = 0; thread < totals.threads.size(); ++thread) {
    const model::MpiLife& life = totals.mpi_lives[input.header.topology.threads[thread].task];
    if (totals.threads[thread].alive == 0 || totals.threads[thread].is_pooled || (has_mpi && !life.has_calls))
      continue;
    whole_run.push_back(totals.threads[thread].useful);
    if (!life.initialized || !life.finalizing) continue;
    within_mpi.push_back(totals.threads[thread].useful_within_mpi);
    first = std::min(first, *life.initialized);
    last = std::max(last, *life.finalizing);
  }
  add_efficiencies("whole run", whole_run, input.header.duration, table);
  if (within_mpi.size() == whole_run.size())
    add_efficiencies(totals.outer_library == model::Paradigm::kShmem ? "shmem_init to shmem_finalize"
                                                                     : "MPI_Init to MPI_Finalize",
                     within_mpi, last - first, table);
  if (table.rows.empty()) {
    table.notes.emplace_back("No thread of the trace is ever in the state Running.");
  } else if (const uint64_t polls = sum_of_metrics(totals, model::Metric::Meaning::kFailedPollTime)) {
    table.notes.push_back("Useful time includes " + human_time(polls) +
                          " of tests and probes that found nothing.");
  }
  return table;
}

Table state_table(const TableInput& input) {
  Table table{"states",
              "States, by thread",
              {{"thread"},
               {"thread_name"},
               {"state", Unit::kIdentifier},
               {"label"},
               {"total_ns", Unit::kNanoseconds},
               {"share_percent", Unit::kPercent}}};
  const auto& states = input.totals.states;
  const std::vector<std::string> numbers = thread_numbers(input.header.topology);
  const auto weight = [&](uint32_t index) { return std::pair(~states.key(index).first, states[index]); };
  for (const uint32_t index : heaviest_first(states, weight)) {
    const auto [thread, state] = states.key(index);
    if (index == kOther) {
      table.rows.push_back({kOtherName, Cell(), Cell(), Cell(), states[index], Cell()});
    } else if (states[index] > 0) {
      const std::string& name = input.header.topology.threads[thread].name;
      table.rows.push_back(
          {numbers[thread], name.empty() ? Cell() : Cell(name), uint64_t{state},
           input.header.state_name(state), states[index],
           percentage(static_cast<double>(states[index]), static_cast<double>(input.header.duration))});
    }
  }
  if (table.rows.empty()) table.notes.emplace_back("The trace has no states.");
  note_overflow(states, "pairs of thread and state", table);
  return table;
}

}  // namespace extrae::report
