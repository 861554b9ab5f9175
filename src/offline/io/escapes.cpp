#include "offline/io/escapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "offline/io/text.h"
#include "shared/platform/unicode.h"

namespace extrae::io {

namespace {

constexpr std::string_view kEmpty = "(no text)";
constexpr size_t kEscapeSize = 6;

// Other escapes are left as they are, so that those in a text of JSON stay readable.
std::optional<char32_t> escape_at_start(std::string_view text) {
  if (text.size() < kEscapeSize || !text.starts_with("\\u")) return std::nullopt;
  uint32_t code = 0;
  const char* end = text.data() + kEscapeSize;
  if (std::from_chars(text.data() + 2, end, code, 16).ptr != end) return std::nullopt;
  const bool is_ours = breaks_line(code) || code == ' ' || code == '\\' || code == '(';
  return is_ours ? std::optional<char32_t>(code) : std::nullopt;
}

// needs_escape(code, whether it is the first or the last)
template <typename Predicate>
std::string escaped(std::string_view text, Predicate needs_escape) {
  std::string result;
  while (!text.empty()) {
    const bool seems_escaped = escape_at_start(text).has_value();
    const auto [code, bytes] = platform::take_character(text);
    if (code && (seems_escaped || needs_escape(*code, result.empty() || text.empty()))) {
      result += fmt::format("\\u{:04x}", uint32_t{*code});
    } else {
      result += bytes;
    }
  }
  return result;
}

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~' && byte != '\\'; });
}

}  // namespace

std::string escaped_for_line(std::string_view text) {
  if (text.empty()) return std::string(kEmpty);
  if (text == kEmpty) return "\\u0028" + std::string(text.substr(1));
  if (is_plain(text) && trimmed(text) == text) return std::string(text);
  return escaped(
      text, [](char32_t code, bool is_at_end) { return breaks_line(code) || (is_at_end && code == ' '); });
}

std::string unescaped_line(std::string_view line) { return line == kEmpty ? "" : unescaped(line); }

std::string escaped_for_c(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  return escaped(text, [](char32_t code, bool /*is_at_end*/) { return code == 0; });
}

std::string unescaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::optional<char32_t> code = escape_at_start(text);
    if (!code) {
      result += text.front();
    } else if (*code > 0xFF) {
      result += *code == 0x2028 ? "\xe2\x80\xa8" : "\xe2\x80\xa9";
    } else {
      if (*code >= 0x80) result += '\xc2';
      result += static_cast<char>(*code);
    }
    text.remove_prefix(code ? kEscapeSize : 1);
  }
  return result;
}

}  // namespace extrae::io
