#include "offline/parallel/launch.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <span>

#include "shared/platform/environment.h"
#include "shared/platform/text.h"

namespace extrae::parallel {
namespace {

using platform::number_in;
using platform::variable;
using Words = std::vector<std::string>;

Words read_process(pid_t process, const char* file, char separator) {
  std::ifstream stream("/proc/" + std::to_string(process) + "/" + file);
  Words words;
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

std::string status_of(pid_t process, const std::string& field) {
  for (const std::string& line : read_process(process, "status", '\n')) {
    if (line.starts_with(field + ":\t")) return line.substr(field.size() + 2);
  }
  return "";
}

// A script may have such a name too, but then it has a rank.
bool is_launcher(pid_t process) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"mpirun", "mpiexec", "orterun", "orted", "prte", "hydra_pmi_proxy", "slurmstepd"});
  const std::string name = status_of(process, "Name");
  const auto is_rank = [](const std::string& entry) {
    return entry.starts_with("PMI_RANK=") || entry.starts_with("PMIX_RANK=");
  };
  return std::ranges::any_of(kNames, [&](std::string_view known) { return name.starts_with(known); }) &&
         std::ranges::none_of(read_process(process, "environ", '\0'), is_rank);
}

Evidence evidence_of_open_mpi(const Words& command) {
  const std::filesystem::path started = variable("OMPI_COMMAND");
  if (started.empty()) return Evidence::kUnknownCommand;
  const bool is_this = started.filename() == std::filesystem::path(command.front()).filename();
  return is_this && number_in(variable("OMPI_NUM_APP_CTX")) == 1 ? Evidence::kThisCommand
                                                                 : Evidence::kOtherCommand;
}

// The value of an option that is not listed looks like another program, which errs on the safe side.
size_t words_of_hydra_option(std::string_view option) {
  constexpr auto kWithAValue = std::to_array<std::string_view>(
      {"n", "np", "ppn", "f", "host", "hosts", "hostfile", "machinefile", "wdir", "launcher", "iface", "rmk",
       "bind-to", "map-by", "membind", "envlist", "genvlist", "localhost", "prepend-pattern"});
  option.remove_prefix(std::min(option.find_first_not_of('-'), option.size()));
  if (option == "env" || option == "genv") return 3;
  return std::ranges::count(kWithAValue, option) > 0 ? 2 : 1;
}

// Only the command line of mpiexec tells, and only ranks on its host can read that. All must decide alike.
Evidence evidence_of_hydra(const Words& command) {
  const auto launcher = static_cast<pid_t>(number_in(status_of(getppid(), "PPid")));
  if (variable("MPI_LOCALNRANKS") != variable("PMI_SIZE") || !is_launcher(launcher))
    return Evidence::kUnknownCommand;
  const Words words = read_process(launcher, "cmdline", '\0');
  size_t program = 1;
  while (program < words.size() && words[program].starts_with('-')) {
    const bool has_joined_value = program + 1 < words.size() && words[program].ends_with("env") &&
                                  words[program + 1].find('=') != std::string::npos;
    program += has_joined_value ? 2 : words_of_hydra_option(words[program]);
  }
  return std::ranges::equal(std::span(words).subspan(std::min(program, words.size())), command)
             ? Evidence::kThisCommand
             : Evidence::kOtherCommand;
}

struct Family {
  const char* mpi;
  const char* rank;
  const char* size;
  Evidence (*evidence)(const Words& command);
};

constexpr auto kFamilies = std::to_array<Family>({
    {"openmpi", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", evidence_of_open_mpi},
    {"mpich", "PMI_RANK", "PMI_SIZE", evidence_of_hydra},
    {"openmpi", "PMIX_RANK", "SLURM_STEP_NUM_TASKS", evidence_of_open_mpi},
});

}  // namespace

std::optional<Launch> find_launch(const Words& command) {
  for (const Family& family : kFamilies) {
    if (number_in(variable(family.size)) < 2 || variable(family.rank).empty()) continue;
    return Launch{family.mpi, number_in(variable(family.rank)),
                  is_launcher(getppid()) ? family.evidence(command) : Evidence::kStartedByARank};
  }
  return std::nullopt;
}

}  // namespace extrae::parallel
