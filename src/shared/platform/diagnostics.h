// The runtime's only way to speak: one line on stderr. All of it is signal-safe.
#pragma once

#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// False once descriptor 2 is no longer the file that it was at load. A program that closes it and opens a
// database has not asked for our messages there.
bool has_standard_error();

// Whole lines from one of our programs, as they are.
void relay(std::string_view lines);

// Says a given text once in a process's life.
void warn(TextParts parts);

// "`action` `path`: reason; `consequence`", once for each errno: one full disk is one message.
void warn_of_error(std::string_view action, std::string_view path, int error, std::string_view consequence);

// The reason in that line.
const char* describe_error(int error);

}  // namespace extrae::platform
