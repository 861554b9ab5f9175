#include "offline/analyse/critical_path/workflow_path.h"

#include <algorithm>
#include <vector>

#include "offline/analyse/critical_path/workflow/chain_table.h"

namespace extrae::report::critical {

std::optional<Table> workflow_path(model::Trace& trace, const model::Window& window) {
  if (!trace.header().is_workflow) return std::nullopt;
  if (!trace.header().has_times) {
    Table table = workflow::empty_chain_table();
    table.notes.emplace_back(
        "The file does not say when its tasks ran, so it has no critical path. Add submit, start and "
        "complete to "
        "trace.fields in nextflow.config.");
    return table;
  }
  const std::vector<workflow::Task> tasks = workflow::read_tasks(trace);
  if (tasks.empty()) return std::nullopt;
  Table table = workflow::chain_table(workflow::follow_chain(tasks), window);
  const bool is_journal = std::ranges::any_of(
      tasks, [](const workflow::Task& task) { return task.last_producer != nullptr || task.pending; });
  if (!is_journal && !table.rows.empty()) {
    table.title = "Critical path, guessed from times";
    table.notes.emplace_back(
        "The input has no dependencies, so this is a guess: each task follows the last to end before it was "
        "submitted.");
    table.notes.emplace_back("The journal of the nf-extrae plugin has the real ones.");
  }
  return table;
}

}  // namespace extrae::report::critical
