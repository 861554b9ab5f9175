// Users' text on its way into an output.
#pragma once

#include <string>
#include <string_view>
#include "shared/platform/text.h"

namespace extrae::io {

// Bytes that are not UTF-8 are read as Latin-1, the likeliest source of them, so no letter is lost.
std::string as_utf8(std::string_view text);

// Also turns line breaks and other control characters into spaces, and trims the ends.
std::string as_one_line(std::string_view text);

using platform::trimmed;

}  // namespace extrae::io
