#include "offline/read/nextflow/values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <span>

#include <charconv>
#include "offline/io/dates.h"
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

// With a decimal point or comma.
std::optional<double> take_decimal(std::string_view& text) {
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.,")));
  text.remove_prefix(digits.size());
  std::ranges::replace(digits, ',', '.');
  double number = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result parsed = std::from_chars(digits.data(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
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

Date local_date(time_t shown, io::Zone& local) {
  const io::LocalMoments moments = local.moments_of(shown);
  return {moments.first * 1000, static_cast<int32_t>((moments.last - moments.first) * 1000), true};
}

// The year comes first, or last after dots. With slashes, day and month could be either way round.
std::optional<Date> parse_calendar(const std::string& whole, io::Zone& local) {
  for (const char* form :
       {"%Y-%m-%d %H:%M:", "%Y-%m-%dT%H:%M:", "%d.%m.%Y %H:%M:", "%Y/%m/%d %H:%M:", "%Y.%m.%d %H:%M:"}) {
    tm date{};
    const char* const after_minute = strptime(whole.c_str(), form, &date);
    if (after_minute == nullptr) continue;
    std::string_view rest = after_minute;
    const std::optional<double> seconds = take_decimal(rest);
    const bool has_milliseconds = rest.data() - after_minute > 2;
    const std::optional<int64_t> zone = io::parse_zone(io::trimmed(rest));
    if (!seconds || *seconds >= 61 || (!zone && !rest.empty())) break;
    Date result = zone ? Date{(timegm(&date) - *zone) * 1000} : local_date(timegm(&date), local);
    result.moment += std::llround(*seconds * 1000);
    result.has_milliseconds = has_milliseconds;
    return result;
  }
  return std::nullopt;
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

std::optional<Date> parse_date(std::string_view text, io::Zone& local) {
  const std::optional<int64_t> raw = parse_integer(text);
  const std::optional<Date> date = raw ? Date{*raw} : parse_calendar(std::string(text), local);
  return date && date->moment >= 0 && date->moment <= kLatestMoment ? date : std::nullopt;
}

std::optional<int64_t> parse_moment(std::string_view text) {
  io::Zone local;
  const std::optional<Date> date = parse_date(text, local);
  return date ? std::optional(date->moment) : std::nullopt;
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

// It writes tenths of a second from one second on, and whole seconds from one minute on.
uint16_t rounding_of(std::string_view text, int64_t milliseconds) {
  if (parse_integer(text) || milliseconds < 1000 || text.ends_with("ms")) return 0;
  return milliseconds < 60'000 || milliseconds % 1000 != 0 ? 50 : 500;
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
