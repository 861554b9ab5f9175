#include "tools/extrae/ranks.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "offline/io/pending_path.h"
#include "offline/parallel/launch.h"
#include "offline/parallel/mpi_team.h"
#include "tools/extrae/libraries.h"

namespace extrae::cli {
namespace {

using parallel::Evidence;

io::Team* joined_team = nullptr;

std::string program_of(const std::vector<std::string>& command) {
  return command.empty() ? "" : std::filesystem::path(command.front()).filename().string();
}

bool is_merge(const std::vector<std::string>& command) {
  if (program_of(command) == "mpi2prv") return false;
  return program_of(command) == "mpimpi2prv" ||
         (command.size() > 1 && (command[1] == "merge" || command[1] == "convert"));
}

// The name mpimpi2prv says what the launcher may not.
bool is_on_every_rank(const std::vector<std::string>& command, Evidence evidence) {
  return evidence == Evidence::kThisCommand || std::ranges::count(command, kParallelFlag) > 0 ||
         (evidence == Evidence::kUnknownCommand && program_of(command) == "mpimpi2prv");
}

void discard_standard_output() {
  const int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nothing < 0) return;
  dup2(nothing, STDOUT_FILENO);
  close(nothing);
}

}  // namespace

io::Team& team() { return joined_team != nullptr ? *joined_team : io::alone(); }

Ranks::Ranks(const std::vector<std::string>& command, io::Findings& findings) {
  const std::optional<parallel::Launch> launch =
      is_merge(command) ? parallel::find_launch(command) : std::nullopt;
  if (!launch) return;
  if (!is_on_every_rank(command, launch->evidence)) {
    if (launch->rank == 0 && launch->evidence != Evidence::kStartedByARank) {
      findings.note(std::string("this rank merged alone; if every rank runs this same command, add ") +
                    kParallelFlag + " to divide the work");
    }
    return;
  }
  io::PendingPath::clean_up_on_signals();  // before MPI starts threads
  try {
    team_ = parallel::join_mpi_team(library_directory() / "extrae" / ("merge-" + launch->mpi + ".so"));
    joined_team = team_.get();
    if (!team_->leads()) discard_standard_output();
  } catch (const io::Error& error) {
    is_idle_ = launch->rank != 0;
    findings.warn("rank 0 merged alone, since this install cannot use " + launch->mpi + ": " + error.what());
  }
}

Ranks::~Ranks() { joined_team = nullptr; }

}  // namespace extrae::cli
