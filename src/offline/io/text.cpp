#include "offline/io/text.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace extrae::io {
namespace {

struct Character {
  uint32_t code;
  size_t size;  // 0 if the bytes are not UTF-8
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {lead, 0};
  uint32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return {lead, 0};
    code = code << 6 | (byte & 0x3F);
  }
  const uint32_t smallest = size == 2 ? 0x80 : 1U << (5 * size - 4);
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < smallest || code > 0x10FFFF || is_surrogate ? Character{lead, 0} : Character{code, size};
}

bool is_control(uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

std::string clean(std::string_view text, bool keep_controls) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (!keep_controls && is_control(character.code)) {
      result += ' ';
    } else if (character.size > 0) {
      result += text.substr(0, character.size);
    } else {
      result += static_cast<char>(0xC0 | character.code >> 6);
      result += static_cast<char>(0x80 | (character.code & 0x3F));
    }
    text.remove_prefix(std::max<size_t>(character.size, 1));
  }
  return result;
}

}  // namespace

std::string as_utf8(std::string_view text) { return clean(text, true); }

std::string as_one_line(std::string_view text) { return std::string(trimmed(clean(text, false))); }

}  // namespace extrae::io
