#include "offline/analyse/filter/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "offline/io/text.h"

namespace extrae::filter {
namespace {

// Removes a number that is neither negative nor infinite from the front.
std::optional<long double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number) || number < 0) return std::nullopt;
  const std::string digits(text.data(), end);
  text = io::trimmed(text.substr(digits.size()));
  // A double has too few digits for a long time in nanoseconds, and libc++'s from_chars reads no long double.
  return std::strtold(digits.c_str(), nullptr);
}

}  // namespace

std::string in_seconds(uint64_t time) {
  constexpr uint64_t kSecond = 1'000'000'000;
  std::string text = fmt::format("{}.{:09}", time / kSecond, time % kSecond);
  text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + " s";
}

Time::Time(std::string_view text, std::string_view option) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>(
      {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}, {"%", 1}});
  std::string_view name = io::trimmed(text);
  const std::optional<long double> number = take_number(name);
  if (number == 0.0L && name.empty()) return;
  const auto* unit = std::ranges::find_if(kUnits, [&](const auto& each) { return each.first == name; });
  is_share_ = name == "%";
  if (!number || unit == kUnits.end() || (is_share_ && *number > 100)) {
    throw Refusal(
        fmt::format("{} takes a number with ns, us, ms, s, min or h, or 0% to 100%, not '{}'", option, text));
  }
  amount_ = *number * unit->second;
}

uint64_t Time::within(uint64_t duration) const {
  const long double time = std::round(is_share_ ? amount_ * duration / 100 : amount_);
  return time < static_cast<long double>(UINT64_MAX) ? static_cast<uint64_t>(time) : UINT64_MAX;
}

std::optional<Range> parse_range(std::string_view text) {
  const size_t dash = text.find('-');
  Range range;
  if (!platform::parse_number(io::trimmed(text.substr(0, dash)), range.first)) return std::nullopt;
  range.last = range.first;
  if (dash != std::string_view::npos &&
      !platform::parse_number(io::trimmed(text.substr(dash + 1)), range.last))
    return std::nullopt;
  return range.first <= range.last ? std::optional(range) : std::nullopt;
}

double parse_share(std::string_view text) {
  std::string_view unit = io::trimmed(text);
  const std::optional<long double> number = take_number(unit);
  if (!number || unit != "%" || *number <= 0 || *number >= 100)
    throw Refusal(fmt::format("--share takes a percentage between 0% and 100%, such as 10%, not '{}'", text));
  return static_cast<double>(*number / 100);
}

Window window_of(const Choice& choice, uint64_t duration) {
  const uint64_t from = choice.from ? choice.from->within(duration) : 0;
  const uint64_t to = choice.to ? choice.to->within(duration) : UINT64_MAX;
  if (from > 0 && from >= duration) {
    throw Refusal(fmt::format("the window is empty: it begins at {}, and the trace ends at {}",
                              in_seconds(from), in_seconds(duration)));
  }
  if (to <= from) {
    throw Refusal(
        fmt::format("the window is empty: it begins at {} and ends at {}", in_seconds(from), in_seconds(to)));
  }
  return {from, std::min(to, duration), to >= duration};
}

}  // namespace extrae::filter
