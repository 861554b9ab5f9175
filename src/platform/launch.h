// Runs one of our programs from inside the host.
#pragma once

#include "platform/fixed_text.h"

namespace extrae::platform {

// The directory of the file that holds this code, or empty.
void own_directory(Path& directory);

enum class LaunchResult : uint8_t { kSucceeded, kFailed, kNotStarted };

// `arguments` ends with null; its first entry is looked up in PATH if it has no slash. The program's stdout
// is discarded.
LaunchResult launch_and_wait(const char* const* arguments);

// Makes the process that program, which starts with signals blocked. Returns if it cannot.
void replace_process(const char* const* arguments);

}  // namespace extrae::platform
