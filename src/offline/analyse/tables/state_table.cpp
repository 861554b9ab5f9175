// Time in each state.
#include "offline/analyse/tables/tables.h"

namespace extrae::report {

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
