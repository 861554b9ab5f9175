#include "shared/platform/fixed_text.h"

#include <charconv>

namespace extrae::platform {

// Not fmt, whose headers would bring the C++ library's exception machinery into the host.
FixedText<24> decimal(uint64_t number, size_t width) {
  std::array<char, 20> buffer{};
  const std::string_view digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr);
  FixedText<24> text;
  for (size_t length = digits.size(); length < width; ++length) text.append({"0"});
  text.append({digits});
  return text;
}

std::string_view before_last(std::string_view text, char separator) {
  const size_t position = text.rfind(separator);
  return {text.data(), position == std::string_view::npos ? 0 : position};
}

std::string_view after_last(std::string_view text, char separator) {
  text.remove_prefix(text.rfind(separator) + 1);
  return text;
}

}  // namespace extrae::platform
