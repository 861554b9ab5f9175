// Takes the environment of `extrae run` to the ranks on other hosts.
//
// MPICH's mpirun and srun pass on the whole environment. Open MPI's passes on only what is listed, and
// refuses a job whose lists come by two of its methods, so a list of ours could clash with the user's.
// Instead its daemon on each host is started through this command, and the ranks inherit the variables from
// the daemon.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace extrae::cli {

// `changes` has the variables that `command` gets beyond ours, with an empty value for those that it loses.
// This adds what makes Open MPI pass them on, along with every other EXTRAE_ variable.
void forward_to_other_hosts(const std::vector<std::string>& command,
                            std::map<std::string, std::string>& changes);

// Returns at once unless the arguments are `launch-agent NAME=VALUE... DAEMON ARGUMENT...`. Then it sets
// those variables and replaces the process with the daemon.
void become_daemon_if_asked(int argc, char** argv);

}  // namespace extrae::cli
