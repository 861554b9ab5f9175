// This process's node, binding and variables.
#include <unistd.h>

#include <algorithm>
#include <array>

#include "shared/platform/node_facts.h"
#include "tools/extrae/info/info.h"

namespace extrae::info {
namespace {

// Those that tune a parallel run, or say where in it this process is.
constexpr auto kPrefixes = std::to_array<std::string_view>(
    {"OMPI_MCA_", "OMPI_COMM_WORLD_", "MPICH_", "MPIR_CVAR_", "I_MPI_", "MV2_", "PMI_RANK=", "PMI_SIZE=",
     "PMIX_RANK=", "UCX_", "FI_PROVIDER=", "SHMEM_", "SLURM_PROCID=", "SLURM_NTASKS=", "SLURM_CPU_BIND",
     "OMP_NUM_THREADS=", "OMP_PROC_BIND=", "OMP_PLACES="});

// The output gets pasted into bug reports, and launchers keep the job's keys and addresses among these.
constexpr auto kPrivateParts = std::to_array<std::string_view>(
    {"_orte_", "_prte_", "_ess", "_pmix", "_initial_wdir", "KEY", "_key", "TOKEN", "SECRET", "PASSW"});

}  // namespace

model::Topology this_process() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  model::Node node{.name = host.data()};
  platform::describe(platform::node_facts(), [&](std::string_view name, std::string_view value) {
    node.properties.emplace(name, value);
  });
  model::Task task{.thread_count = 1, .pid = static_cast<uint32_t>(getpid()), .name = "extrae"};
  if (const std::string_view binding = platform::binding(); !binding.empty())
    task.properties["binding"] = binding;
  return {.nodes = {node}, .tasks = {task}, .threads = {model::Thread()}, .communicators = {}};
}

report::Table variables_table() {
  report::Table table{
      .name = "variables", .title = "MPI and OpenMP variables", .columns = {{"name"}, {"value"}}};
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    const size_t equals = entry.find('=');
    const std::string name(entry.substr(0, equals));
    if (equals != std::string_view::npos &&
        std::ranges::any_of(kPrefixes, [&](auto prefix) { return entry.starts_with(prefix); }) &&
        std::ranges::none_of(kPrivateParts,
                             [&](auto part) { return name.find(part) != std::string::npos; })) {
      table.rows.push_back({name, std::string(entry.substr(equals + 1))});
    }
  }
  std::ranges::sort(table.rows, {}, [](const auto& row) { return std::get<std::string>(row.front()); });
  if (table.rows.empty()) table.notes.emplace_back("None is set.");
  return table;
}

}  // namespace extrae::info
