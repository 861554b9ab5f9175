#include "offline/read/chrome/numbers.h"

#include <algorithm>
#include <charconv>

#include "offline/read/chrome/size_limits.h"
#include "shared/platform/text.h"

namespace extrae::readers::chrome {

std::optional<int64_t> integer_of(std::string_view text) {
  int64_t integer = 0;
  return platform::parse_number(text, integer) ? std::optional(integer) : std::nullopt;
}

std::optional<double> real_of(std::string_view text) {
  double real = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
  return error == std::errc() && end == text.end() && std::isfinite(real) ? std::optional(real)
                                                                          : std::nullopt;
}

model::ValueType type_of_number(std::string_view text) {
  if (integer_of(text)) return model::ValueType::kInteger;
  const bool is_real = text.find_first_of(".eE") != std::string_view::npos && real_of(text);
  return is_real ? model::ValueType::kReal : model::ValueType::kText;
}

std::optional<int64_t> nanoseconds_of(std::string_view microseconds) {
  constexpr int64_t kBeyond = kMostMicroseconds + 2;
  const size_t point = std::min(microseconds.find('.'), microseconds.size());
  const std::optional<int64_t> whole = integer_of(microseconds.substr(0, point));
  const std::string_view decimals = microseconds.substr(std::min(point + 1, microseconds.size()));
  if (!whole || !std::ranges::all_of(decimals, [](char digit) { return digit >= '0' && digit <= '9'; })) {
    const std::optional<double> real = real_of(microseconds);
    if (!real) return std::nullopt;
    return std::llround(std::clamp<double>(*real, -kBeyond, kBeyond) * 1000);
  }
  int64_t tenths = 0;  // of a nanosecond
  for (size_t index = 0; index < 4; ++index)
    tenths = tenths * 10 + (index < decimals.size() ? decimals[index] - '0' : 0);
  return std::clamp(*whole, -kBeyond, kBeyond) * 1000 +
         (microseconds.front() == '-' ? -1 : 1) * (tenths + 5) / 10;
}

}  // namespace extrae::readers::chrome
