// Whether this process is one of several ranks that all run the same command. A launcher's variables do not
// tell: whatever a rank starts inherits them, and would wait in MPI_Init for ranks that never come.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace extrae::parallel {

enum class Evidence : uint8_t {
  kStartedByARank,  // its parent is no launcher
  kOtherCommand,    // the launcher started something else, which may have replaced itself with this
  kUnknownCommand,  // the launcher does not say what it started
  kThisCommand,     // on every rank
};

struct Launch {
  std::string mpi;  // "openmpi" or "mpich"
  uint64_t rank;
  Evidence evidence;
};

// Empty outside a job of several ranks. `command` is the whole of argv.
std::optional<Launch> find_launch(const std::vector<std::string>& command);

}  // namespace extrae::parallel
