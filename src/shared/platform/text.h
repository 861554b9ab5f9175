// Text taken apart without allocating or throwing, and whatever the host's locale is.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace extrae::platform {

constexpr std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return {text.data(), text.find_last_not_of(kBlanks) + 1};
}

// Removes and returns what precedes the first separator.
constexpr std::string_view take_item(std::string_view& list, char separator) {
  const size_t end = list.find(separator);
  if (end == std::string_view::npos) return std::exchange(list, {list.data() + list.size(), 0});
  const std::string_view item(list.data(), end);
  list.remove_prefix(end + 1);
  return item;
}

constexpr char in_lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// False unless all of the text is a number that fits.
template <typename Number>
bool parse_number(std::string_view text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end();
}

// The number that the text begins with, or 0.
inline uint64_t number_in(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// Calls visit(first, last) for each item of a list such as "1-3,5". A single number has no `last`.
template <typename Visitor>
void for_each_range(std::string_view list, Visitor visit) {
  while (!list.empty()) {
    std::string_view range = take_item(list, ',');
    uint64_t first = 0;
    uint64_t last = 0;
    if (parse_number(take_item(range, '-'), first))
      visit(first, parse_number(range, last) ? std::optional(last) : std::nullopt);
  }
}

// At most `size` bytes of the text, ending between two characters of UTF-8.
constexpr std::string_view cut_to(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  for (int step = 0; step < 3 && size > 0 && (text[size] & 0xC0) == 0x80; ++step) --size;
  return {text.data(), size};
}

}  // namespace extrae::platform
