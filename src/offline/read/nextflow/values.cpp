#include "offline/read/nextflow/values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <span>

#include "offline/io/text.h"

namespace extrae::readers::nextflow {
namespace {

// A moment plus a duration, in nanoseconds, still fits 63 bits.
constexpr int64_t kLatestMoment = 4'000'000'000'000;
constexpr int64_t kLongestDuration = 1'000'000'000'000;

struct Unit {
  std::string_view name;
  double factor;
};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool take_one_of(std::string_view& text, std::string_view letters) {
  if (text.empty() || letters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<int> take_digits(std::string_view& text, size_t most) {
  int number = 0;
  size_t count = 0;
  for (; count < std::min(most, text.size()) && is_digit(text[count]); ++count)
    number = number * 10 + (text[count] - '0');
  text.remove_prefix(count);
  return count > 0 ? std::optional(number) : std::nullopt;
}

// With a decimal point or comma.
std::optional<double> take_decimal(std::string_view& text) {
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  double number = 0;
  while (const auto digit = take_digits(text, 1)) number = number * 10 + *digit;
  if (!take_one_of(text, ".,")) return number;
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  double place = 1;
  while (const auto digit = take_digits(text, 1)) {
    place /= 10;
    number += *digit * place;
  }
  return number;
}

std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
  const std::optional<double> number = take_decimal(text);
  if (!number) return std::nullopt;
  text = io::trimmed(text);
  const std::string name = lower_case(text.substr(0, text.find_first_of(" 0123456789")));
  const auto unit = std::ranges::find(units, name, &Unit::name);
  if (unit == units.end()) return std::nullopt;
  text = io::trimmed(text.substr(name.size()));
  return *number * unit->factor;
}

std::optional<int64_t> rounded(double number, int64_t most) {
  if (number < 0 || number > static_cast<double>(most)) return std::nullopt;
  return std::llround(number);
}

// Seconds east of Greenwich.
std::optional<int> parse_zone(std::string_view text) {
  if (text == "Z" || text == "UTC") return 0;
  const int sign = text.starts_with('-') ? -1 : 1;
  if (!take_one_of(text, "+-")) return std::nullopt;
  const std::optional<int> hours = take_digits(text, 2);
  take_one_of(text, ":");
  const int minutes = take_digits(text, 2).value_or(0);
  if (!hours || !text.empty()) return std::nullopt;
  return sign * (*hours * 3600 + minutes * 60);
}

// The year comes first, or last after dots. With slashes, day and month could be either way round.
bool take_day_and_time(std::string_view& text, tm& date) {
  const bool has_dots = text.substr(0, 3).find('.') != std::string_view::npos;
  constexpr std::array<std::string_view, 5> kAfter{"-/.", "-/.", " T", ":", ":"};
  std::array<int, 5> parts{};
  for (size_t index = 0; index < parts.size(); ++index) {
    const std::optional<int> part = take_digits(text, 4);
    if (!part || !take_one_of(text, kAfter[index])) return false;
    parts[index] = *part;
  }
  if (has_dots) std::swap(parts[0], parts[2]);
  const auto [year, month, day, hour, minute] = parts;
  date.tm_year = year - 1900;
  date.tm_mon = month - 1;
  date.tm_mday = day;
  date.tm_hour = hour;
  date.tm_min = minute;
  date.tm_isdst = -1;
  return year >= 1970 && month >= 1 && month <= 12 && day >= 1 && day <= 31 && hour < 24 && minute < 60;
}

std::optional<int64_t> parse_date(std::string_view text) {
  tm date{};
  if (!take_day_and_time(text, date)) return std::nullopt;
  const std::optional<double> seconds = take_decimal(text);
  text = io::trimmed(text);
  const std::optional<int> zone = parse_zone(text);
  if (!seconds || *seconds >= 61 || (!zone && !text.empty())) return std::nullopt;
  const int64_t minute = zone ? timegm(&date) - *zone : mktime(&date);
  return minute * 1000 + std::llround(*seconds * 1000);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(text, lower.begin(), platform::in_lower_case);
  return lower;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);  // as data frames save a column with gaps
  int64_t number = 0;
  return platform::parse_number(text, number) ? std::optional(number) : std::nullopt;
}

std::optional<int64_t> parse_moment(std::string_view text) {
  std::optional<int64_t> moment = parse_integer(text);
  if (!moment) moment = parse_date(text);
  return moment && *moment >= 0 && *moment <= kLatestMoment ? moment : std::nullopt;
}

std::optional<int64_t> parse_milliseconds(std::string_view text) {
  static constexpr auto kUnits =
      std::to_array<Unit>({{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", 86400e3}});
  if (const auto raw = parse_integer(text)) return rounded(static_cast<double>(*raw), kLongestDuration);
  double sum = 0;
  do {
    const std::optional<double> part = take_quantity(text, kUnits);
    if (!part) return std::nullopt;
    sum += *part;
  } while (!text.empty());
  return rounded(sum, kLongestDuration);
}

std::optional<int64_t> parse_bytes(std::string_view text) {
  static constexpr auto kUnits = std::to_array<Unit>(
      {{"b", 1}, {"kb", 0x1p10}, {"mb", 0x1p20}, {"gb", 0x1p30}, {"tb", 0x1p40}, {"pb", 0x1p50}});
  if (const auto raw = parse_integer(text)) return *raw >= 0 ? raw : std::nullopt;
  const std::optional<double> bytes = take_quantity(text, kUnits);
  return bytes && text.empty() ? rounded(*bytes, INT64_MAX / 2) : std::nullopt;
}

std::optional<int64_t> parse_tenths_of_percent(std::string_view text) {
  const std::optional<double> percent = take_decimal(text);
  text = io::trimmed(text);
  return percent && (text.empty() || text == "%") ? rounded(*percent * 10, INT32_MAX) : std::nullopt;
}

std::optional<Status> parse_status(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "completed") return Status::kCompleted;
  if (word == "failed") return Status::kFailed;
  if (word == "aborted") return Status::kAborted;
  if (word == "cached") return Status::kCached;
  if (word == "new" || word == "submitted" || word == "running") return Status::kCutOff;
  return std::nullopt;
}

}  // namespace extrae::readers::nextflow
