// The steps between making a process and giving it a program. posix_spawn will not do for them: before glibc
// 2.24 it forks, and does not report that the program could not start, and only 2.34 can close descriptors.
#pragma once

#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// The file that a shell would run: one in PATH if the name has no slash. Returns an errno, or 0.
int find_program(std::string_view name, Path& file);

// These two call only the kernel, so they suit a process that shares its parent's memory.
void close_descriptors_from(int first);
// Gives the default action to every signal that has a handler, and to `even_if_ignored`.
void reset_signal_handlers(int even_if_ignored);

}  // namespace extrae::platform
