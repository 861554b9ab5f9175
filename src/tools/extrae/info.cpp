#include <memory>

#include "offline/io/dates.h"
#include "offline/open/inputs.h"
#include "tools/extrae/info/info.h"
#include "tools/extrae/libraries.h"
#include "tools/extrae/messages.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

// A list in braces would copy them.
template <typename... Tables>
std::vector<report::Table> list_of(Tables... tables) {
  std::vector<report::Table> list;
  (list.push_back(std::move(tables)), ...);
  return list;
}

std::vector<report::Table> tables_of_this_machine() {
  const auto settings = std::make_unique<config::Settings>();
  settings->read_environment();
  // Before PAPI and hwloc are loaded, which set variables and try out other bindings.
  report::Table variables = info::variables_table();
  const model::Topology here = info::this_process();
  return list_of(
      info::build_table({library_directory().parent_path(), installed_modules(), output_extensions()}),
      info::features_table(), info::timers_table(settings->clock()), info::counters_table(),
      info::nodes_table(here), info::hardware_table(), info::tasks_table(here), std::move(variables));
}

// In a form that --from and --to take.
report::Table time_table(const model::Header& header) {
  report::Table table{
      "time", "When it was recorded", {{"start"}, {"end"}, {"duration_ns", report::Unit::kNanoseconds}}};
  const filter::Extent extent = filter::extent_of(header);
  if (extent.start_wall_ns == 0 || !header.has_times) {
    table.notes.emplace_back("The trace does not say when it began.");
    return table;
  }
  const std::string start = io::local_date_text(extent.start_wall_ns);
  if (extent.has_exact_start) {
    table.rows.push_back(
        {start, io::local_date_text(extent.start_wall_ns + extent.duration), extent.duration});
  } else {
    table.rows.push_back({start.substr(0, start.rfind(':')), {}, extent.duration});
  }
  return table;
}

std::vector<report::Table> tables_of_trace(const std::vector<std::string>& inputs, io::Findings& findings) {
  ProgressBar progress;
  const std::unique_ptr<model::Input> input = readers::open_input(inputs, {}, progress, findings);
  const model::Header& header = input->trace({}).header();
  return list_of(time_table(header), info::nodes_table(header.topology), info::tasks_table(header.topology),
                 info::grids_table(header.mpi), info::coordinates_table(header.mpi));
}

}  // namespace

int print_info(const std::vector<std::string>& inputs, const std::string& format, io::Findings& findings) {
  std::vector<report::Table> tables =
      inputs.empty() ? tables_of_this_machine() : tables_of_trace(inputs, findings);
  if (format == "text")
    std::erase_if(tables,
                  [](const report::Table& table) { return table.rows.empty() && table.notes.empty(); });
  print_tables(tables, format);
  return kDone;
}

}  // namespace extrae::cli
