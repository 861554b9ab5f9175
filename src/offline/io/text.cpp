#include "offline/io/text.h"

#include <fmt/format.h>
#include <algorithm>

#include "shared/platform/unicode.h"

namespace extrae::io {

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

bool breaks_line(char32_t code) { return is_control(code) || code == 0x2028 || code == 0x2029; }

std::string as_utf8(std::string_view text, bool (*becomes_space)(char32_t code)) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  if (becomes_space == nullptr && std::ranges::all_of(text, is_ascii)) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = platform::take_character(text);
    if (code) {
      result += becomes_space != nullptr && becomes_space(*code) ? " " : bytes;
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    }
  }
  return result;
}

std::string as_one_line(std::string_view text) { return std::string(trimmed(as_utf8(text, breaks_line))); }

std::string replaced(std::string_view text, char character, std::string_view replacement) {
  std::string result;
  for (const char each : text) result += each == character ? replacement : std::string_view(&each, 1);
  return result;
}

}  // namespace extrae::io
