// The one place where bytes become text. RapidJSON's decoders do the work, since they neither allocate nor
// throw, and iconv loads a library for UTF-16.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace extrae::platform {

// A file of UTF-8 or UTF-16 as UTF-8, with LF and no byte order mark. Damaged text stays invalid UTF-8. The
// result is in `file`, or in `room`, which must have twice its size.
std::string_view decode_file(std::span<char> file, char* room);

// The start of a file of UTF-8, after any byte order mark. Nothing for UTF-16.
std::optional<std::string_view> skip_mark(std::string_view start);

struct Character {
  std::optional<char32_t> code;  // nothing for a byte that is not UTF-8
  std::string_view bytes;
};

// Removes and returns the first character of a text that is not empty.
Character take_character(std::string_view& text);

bool is_utf8(std::string_view text);

}  // namespace extrae::platform
