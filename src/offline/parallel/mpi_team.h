// The ranks of an MPI job as a team.
#pragma once

#include <filesystem>
#include <memory>

#include "offline/io/team.h"

namespace extrae::parallel {

// `library` is a build of bridge.h. Throws io::Error if it is missing, or its MPI is. Making the team and
// destroying it both wait for all ranks.
std::unique_ptr<io::Team> join_mpi_team(const std::filesystem::path& library);

}  // namespace extrae::parallel
