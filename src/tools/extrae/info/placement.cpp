// Where a trace's tasks ran: on which nodes, on which of their processors, and where in MPI's grids.
#include <fmt/format.h>

#include <algorithm>

#include "shared/platform/text.h"
#include "tools/extrae/info/info.h"

namespace extrae::info {
namespace {

using report::Cell;
using report::Unit;

Cell cell_of(const model::Properties& properties, const report::Column& column) {
  const auto found = properties.find(column.name);
  if (found == properties.end()) return {};
  const std::string& text = found->second;
  uint64_t number = 0;
  if (column.unit == Unit::kText || !platform::parse_number(text, number)) return text;
  return number;
}

// The columns that `row` leaves are named after properties.
void add_row(std::vector<Cell> row, const model::Properties& properties, report::Table& table) {
  while (row.size() < table.columns.size()) row.push_back(cell_of(properties, table.columns[row.size()]));
  table.rows.push_back(std::move(row));
}

std::string name_of_node(const model::Topology& topology, size_t index) {
  const std::string& name = topology.nodes[index].name;
  return name.empty() ? fmt::format("Node {}", index + 1) : name;
}

// In the order in which OTF2 numbers them.
template <typename Visitor>
void for_each_grid(const model::Mpi& mpi, Visitor visit) {
  uint64_t number = 0;
  for (const model::MpiCommunicator& each : mpi.communicators) {
    if (each.grid && !each.grid->sizes.empty() && !each.other_group)
      visit(++number, *each.grid, mpi.groups[each.group]);
  }
}

// A dimension of size 1 leads nowhere, so whether it wraps makes no difference.
const char* shape_of(const model::Grid& grid) {
  bool has_rings = false;
  bool has_lines = false;
  for (size_t axis = 0; axis < grid.sizes.size(); ++axis) {
    if (grid.sizes[axis] > 1) (grid.periods[axis] != 0 ? has_rings : has_lines) = true;
  }
  if (!has_rings) return "mesh";
  return has_lines ? "partial torus" : "torus";
}

}  // namespace

report::Table nodes_table(const model::Topology& topology) {
  report::Table table{.name = "nodes",
                      .title = topology.nodes.size() == 1 ? "Node" : "Nodes",
                      .columns = {{"name"},
                                  {"processor"},
                                  {"sockets", Unit::kCount},
                                  {"cores", Unit::kCount},
                                  {"hardware_threads", Unit::kCount},
                                  {"numa_nodes", Unit::kCount},
                                  {"memory_bytes", Unit::kBytes},
                                  {"page_bytes", Unit::kBytes}}};
  for (size_t index = 0; index < topology.nodes.size(); ++index)
    add_row({name_of_node(topology, index)}, topology.nodes[index].properties, table);
  if (std::ranges::all_of(topology.nodes, [](const model::Node& node) { return node.properties.empty(); }))
    table.notes.emplace_back("This input has only their names. Raw files have the other facts.");
  return table;
}

report::Table tasks_table(const model::Topology& topology) {
  report::Table table{.name = "tasks",
                      .title = topology.tasks.size() == 1 ? "Process" : "Processes",
                      .columns = {{"task", Unit::kIdentifier},
                                  {"program"},
                                  {"pid", Unit::kIdentifier},
                                  {"node"},
                                  {"clock"},
                                  {"binding"}}};
  for (const model::Task& task : topology.tasks) {
    add_row({uint64_t{table.rows.size() + 1}, task.name.empty() ? Cell() : task.name,
             task.pid == 0 ? Cell() : uint64_t{task.pid}, name_of_node(topology, task.node)},
            task.properties, table);
  }
  return table;
}

report::Table grids_table(const model::Mpi& mpi) {
  report::Table table{
      .name = "grids",
      .title = "Cartesian topologies",
      .columns = {{"grid", Unit::kIdentifier}, {"shape"}, {"sizes"}, {"periodic"}, {"tasks", Unit::kCount}}};
  for_each_grid(mpi, [&](uint64_t number, const model::Grid& grid, const std::vector<uint32_t>& tasks) {
    std::vector<const char*> periods(grid.periods.size());
    std::ranges::transform(grid.periods, periods.begin(),
                           [](uint32_t wraps) { return wraps != 0 ? "yes" : "no"; });
    table.rows.push_back({number, shape_of(grid), fmt::to_string(fmt::join(grid.sizes, "x")),
                          fmt::to_string(fmt::join(periods, ",")), uint64_t{tasks.size()}});
  });
  return table;
}

report::Table coordinates_table(const model::Mpi& mpi) {
  report::Table table{.name = "coordinates",
                      .title = "Places in them",
                      .columns = {{"grid", Unit::kIdentifier}, {"task", Unit::kIdentifier}, {"coordinates"}}};
  for_each_grid(mpi, [&](uint64_t number, const model::Grid& grid, const std::vector<uint32_t>& /*tasks*/) {
    for (const auto& [task, place] : grid.coordinates)
      table.rows.push_back({number, uint64_t{task} + 1, fmt::to_string(fmt::join(place, ","))});
  });
  return table;
}

}  // namespace extrae::info
