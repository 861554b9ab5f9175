// Runs the user's command as if we were not there.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace extrae::cli {

struct CommandResult {
  int status = 0;  // as a shell would give it
  bool has_left_children = false;
  std::string error;  // why it could not be started
};

// As exec takes them.
std::vector<char*> pointers_to(const std::vector<std::string>& texts);

// An empty value in `environment` removes the variable. Signals that are sent to us alone are passed on,
// and we outlive them so as to write the trace. `after_end` is called before it looks for children that are
// left.
CommandResult run_command(const std::vector<std::string>& command,
                          const std::map<std::string, std::string>& environment,
                          const std::function<void()>& after_end);

}  // namespace extrae::cli
