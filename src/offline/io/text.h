// Users' text on its way into an output.
#pragma once

#include <string>
#include <string_view>
#include "shared/platform/text.h"

namespace extrae::io {

// A byte that is not UTF-8 is spelt as in "caf\xe9", so that texts that differ stay apart.
std::string as_utf8(std::string_view text, bool (*becomes_space)(char32_t code) = nullptr);

bool is_control(char32_t code);
bool breaks_line(char32_t code);  // or is another control character

// Also turns line breaks and other control characters into spaces, and trims the ends.
std::string as_one_line(std::string_view text);

std::string replaced(std::string_view text, char character, std::string_view replacement);

using platform::trimmed;

}  // namespace extrae::io
