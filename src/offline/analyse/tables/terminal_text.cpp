#include "offline/analyse/tables/terminal_text.h"

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <vector>

#include "offline/io/text.h"
#include "shared/platform/unicode.h"

namespace extrae::report {
namespace {

using platform::Character;

std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) characters.push_back(platform::take_character(text));
  return characters;
}

// The C library knows the widths only in a locale of UTF-8, which the user's may not be.
size_t columns_for(const Character& character) {
  static locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (character.bytes.size() == 1 || unicode == nullptr) return 1;
  locale_t before = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(character.code.value_or(U'?')));
  uselocale(before);
  return width < 0 ? 1 : width;
}

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

}  // namespace

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  return io::as_utf8(io::as_one_line(text), [](char32_t code) {
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  });
}

size_t width_of(std::string_view text) {
  if (is_plain(text)) return text.size();
  size_t width = 0;
  for (const Character& character : characters_of(text)) width += columns_for(character);
  return width;
}

std::string shortened(std::string_view text, size_t width) {
  constexpr std::string_view kGap = "...";
  if (width_of(text) <= width) return std::string(text);
  const std::vector<Character> characters = characters_of(text);
  size_t room = width - std::min(width, kGap.size());
  size_t head = 0;
  size_t tail = 0;
  auto first = characters.begin();
  for (const size_t kept = room - room / 3; room >= kept + columns_for(*first); ++first) {
    room -= columns_for(*first);
    head += first->bytes.size();
  }
  for (auto last = characters.rbegin(); room >= columns_for(*last); ++last) {
    room -= columns_for(*last);
    tail += last->bytes.size();
  }
  return std::string(text.substr(0, head)).append(kGap).append(text.substr(text.size() - tail));
}

}  // namespace extrae::report
