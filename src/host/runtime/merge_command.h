// Finds the `extrae` command. Hold the process lock.
#pragma once

#include "shared/platform/fixed_text.h"

namespace extrae::runtime {

// Call once, at load: the loader may know the library by a relative path.
void remember_installed_command();

// For bindings that carry the command with them. The file is kept open, so the caller may delete it.
bool has_command();
void adopt_command(const char* path);

// Returns the command's open file if it is to be run from that, or -1.
int find_command(platform::Path& command);

}  // namespace extrae::runtime
