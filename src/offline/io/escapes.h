// Any text in a format that cannot hold some characters, and back. Those are spelt as in "a\u000ab". A
// backslash is spelt so too, but only where it would be read as the start of such an escape.
#pragma once

#include <string>
#include <string_view>

namespace extrae::io {

// The result is not empty, and has no control character, no line break, and no blank at either end.
std::string escaped_for_line(std::string_view text);
std::string unescaped_line(std::string_view line);

// The result has no NUL.
std::string escaped_for_c(std::string_view text);
std::string unescaped(std::string_view text);

}  // namespace extrae::io
