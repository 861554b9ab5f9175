// The command as one of the ranks of an MPI job. Only a merge is ever spread over them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "offline/io/findings.h"
#include "offline/io/team.h"

namespace extrae::cli {

inline constexpr const char* kParallelFlag = "--parallel";

// The ranks that run this command: usually this process alone.
io::Team& team();

// While it lives, team() is the job's, if the command is to be spread. Only rank 0 then has a stdout.
class Ranks {
 public:
  Ranks(const std::vector<std::string>& command, io::Findings& findings);
  ~Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  // Without a library for the job's MPI, rank 0 does everything.
  bool is_idle() const { return is_idle_; }

 private:
  std::unique_ptr<io::Team> team_;
  bool is_idle_ = false;
};

}  // namespace extrae::cli
