#include "offline/analyse/tables/human.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace extrae::report {
namespace {

// With three digits, in the largest unit that leaves one before the point. The first has no fraction.
std::string scaled(double value, double step, std::span<const char* const> units) {
  size_t unit = 0;
  for (; std::abs(value) >= step - 0.5 && unit + 1 < units.size(); ++unit) value /= step;
  int decimals = std::abs(value) < 9.995 ? 2 : 1;
  if (unit == 0 || std::abs(value) >= 99.95) decimals = 0;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string with_commas(std::string digits) {
  const size_t first = digits.starts_with('-') ? 1 : 0;
  for (size_t end = digits.size(); end > first + 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string human_real(double value) {
  const bool is_long = std::abs(value) >= 1000 && std::abs(value) < 1e15;
  return is_long ? with_commas(fmt::format("{:.0f}", value)) : fmt::format("{:.4g}", value);
}

template <typename Number>
std::string human_number(Number number, Unit unit) {
  static constexpr std::array kSizes{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const auto real = static_cast<double>(number);
  if (unit == Unit::kBytes) return scaled(real, 1024, kSizes);
  if (unit == Unit::kPercent) return fmt::format("{:.1f}%", real);
  if (unit == Unit::kNanoseconds)
    return (real < 0 ? "-" : "") + human_time(static_cast<uint64_t>(std::min(std::abs(real), 1.8e19)));
  if (unit == Unit::kIdentifier) return fmt::format("{}", number);
  if constexpr (std::is_integral_v<Number>) {
    return with_commas(std::to_string(number));
  } else {
    return human_real(real);
  }
}

}  // namespace

std::string human_time(uint64_t nanoseconds) {
  static constexpr std::array kUnits{"ns", "us", "ms", "s"};
  const uint64_t seconds = (nanoseconds / 500'000'000 + 1) / 2;
  if (seconds < 100) return scaled(static_cast<double>(nanoseconds), 1000, kUnits);
  if (seconds < 3600) return fmt::format("{}m {:02}s", seconds / 60, seconds % 60);
  const uint64_t minutes = (seconds + 30) / 60;
  return fmt::format("{}h {:02}m", minutes / 60, minutes % 60);
}

std::string human_share(uint64_t part, uint64_t whole) {
  return fmt::format("{:.0f}%",
                     100 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1)));
}

std::string time_and_share(uint64_t time, uint64_t whole) {
  return fmt::format("{} ({})", human_time(time), human_share(time, whole));
}

std::string human_text(const Cell& cell, Unit unit) {
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  if (const auto* number = std::get_if<int64_t>(&cell)) return human_number(*number, unit);
  if (const auto* number = std::get_if<uint64_t>(&cell)) return human_number(*number, unit);
  if (const auto* number = std::get_if<double>(&cell)) return human_number(*number, unit);
  return "";
}

std::string human_heading(const Column& column) {
  std::string heading = column.name;
  if (column.style == Style::kAttribute) return heading;
  for (const auto& [suffix, shown] : {std::pair<std::string_view, const char*>("_ns", ""),
                                      {"_percent", ""},
                                      {"_bytes", ""},
                                      {"_mb_per_s", " MB/s"},
                                      {"_per_s", "/s"}}) {
    if (heading.ends_with(suffix)) heading.replace(heading.size() - suffix.size(), suffix.size(), shown);
  }
  std::ranges::replace(heading, '_', ' ');
  return heading;
}

}  // namespace extrae::report
