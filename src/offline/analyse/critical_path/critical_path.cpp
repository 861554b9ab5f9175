#include "offline/analyse/critical_path/critical_path.h"

#include "offline/analyse/critical_path/path_table.h"
#include "offline/analyse/critical_path/workflow_path.h"
#include "offline/analyse/tables/human.h"

namespace extrae::report {

Table critical_path(model::Trace& trace, io::Findings& findings) {
  if (trace.header().is_profile) return critical::empty_path_table();
  if (std::optional<Table> table = critical::workflow_path(trace)) return std::move(*table);
  critical::Waits waits;
  const critical::Extent extent = critical::find_waits(trace, waits);
  const critical::Path path = critical::follow_path(waits.sorted(), extent);
  Table table = critical::path_table(trace, path);
  if (path.begin > path.end / 100)
    table.notes.push_back("Nothing tells what its first thread waited for in the first " +
                          human_time(path.begin) + ".");
  if (trace.header().topology.threads.size() > 1 && path.steps.size() == 1) {
    table.notes.emplace_back(
        "No wait is recorded on the thread that ends last. The mpi, openmp and pthread modules record them, "
        "and so do flows.");
  }
  if (extent.backward_messages > 0) {
    findings.warn("the critical path ignores " + io::counted(extent.backward_messages, "message") +
                  " received before being sent; the clocks disagree, so it may miss other waits too");
  }
  return table;
}

}  // namespace extrae::report
