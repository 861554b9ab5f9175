// Users' text on its way to a terminal.
#pragma once

#include <string>
#include <string_view>

namespace extrae::report {

// Valid UTF-8 on one line, with spaces for whatever could move the cursor, start an escape sequence or turn
// the direction of writing.
std::string printable(std::string_view text);

// These two take what printable() gives, and count the columns of a terminal.
size_t width_of(std::string_view text);
// With "..." in its middle, since names of functions, files and processes differ at either end.
std::string shortened(std::string_view text, size_t width);

}  // namespace extrae::report
