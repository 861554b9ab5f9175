// Runs one of our programs from inside the host. The program gets none of the host's descriptors, and the
// host gets no SIGCHLD and no child to wait for.
#pragma once

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// The directory of the file that holds this code, or empty.
void own_directory(Path& directory);

struct Command {
  // They end with null. The first is looked up in PATH if it has no slash.
  const char* const* arguments;
  // If this is an open file, it is run instead of the first argument.
  int program_file = -1;
};

// What a program wrote to its stderr, as far as a pipe holds it.
using Messages = FixedText<size_t{64} * 1024>;

enum class LaunchResult : uint8_t { kSucceeded, kFailed, kNotStarted };

// Signals reach the host meanwhile. The program's stdout is the host's stderr if that is a terminal, for a
// progress bar. Its parent ends when the host does.
LaunchResult launch_and_wait(const Command& command, Messages& messages);

// The program goes on in a session of its own, and what it prints is discarded. False if it did not start.
bool launch_detached(const Command& command);

// The same for one that runs as long as the host does, with `descriptor` as its stdout. The caller serialises
// the calls.
bool launch_companion(const Command& command, int descriptor);

}  // namespace extrae::platform
