// Runs one of our programs from inside the host.
#pragma once

#include "platform/fixed_text.h"

namespace extrae::platform {

// The directory of the file that holds this code, or empty.
void own_directory(Path& directory);

struct LaunchResult {
  int error = 0;          // an errno, if it could not be started
  bool answered = false;  // it wrote to its stdout, which our programs do only on success
};

// Waits for the program, and goes by its output because the host may reap its status. `arguments`
// ends with null; its first entry is looked up in PATH if it has no slash.
LaunchResult launch_and_wait(const char* const* arguments);

}  // namespace extrae::platform
