#include "offline/analyse/filter/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "offline/io/dates.h"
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

constexpr std::string_view kForms = "a number with ns, us, ms, s, min, h or d, or 0% to 100%";

std::variant<Time, WallTime> parse_moment(std::string_view text, std::string_view option) {
  if (const std::optional<Time> time = Time::parse(text)) return *time;
  if (const std::optional<WallTime> time = WallTime::parse(text)) return *time;
  throw Refusal(fmt::format(
      "{} takes {}, or a time such as 14:03:10.250, 2026-12-31T14:03:10Z or @1798725790, not '{}'", option,
      kForms, text));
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
  const std::optional<Time> time = parse(text);
  if (!time) throw Refusal(fmt::format("{} takes {}, not '{}'", option, kForms, text));
  *this = *time;
}

std::optional<Time> Time::parse(std::string_view text) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>({{"ns", 1},
                                                                              {"us", 1e3},
                                                                              {"µs", 1e3},
                                                                              {"ms", 1e6},
                                                                              {"s", 1e9},
                                                                              {"m", 60e9},
                                                                              {"min", 60e9},
                                                                              {"h", 3600e9},
                                                                              {"d", 86400e9}});
  text = io::trimmed(text);
  Time time;
  std::optional<long double> number = take_number(text);
  if (number == 0.0L && text.empty()) return time;
  if (number && *number <= 100 && text == "%") {
    time.amount_ = *number;
    time.is_share_ = true;
    return time;
  }
  for (; number; number = take_number(text)) {
    const std::string_view name = text.substr(0, text.find_first_of(" 0123456789"));
    const auto* unit = std::ranges::find_if(kUnits, [&](const auto& each) { return each.first == name; });
    if (unit == kUnits.end()) break;
    time.amount_ += *number * unit->second;
    text = io::trimmed(text.substr(name.size()));
    if (text.empty()) return time;
  }
  return std::nullopt;
}

uint64_t Time::within(uint64_t duration) const {
  const long double time = std::round(is_share_ ? amount_ * duration / 100 : amount_);
  return time < static_cast<long double>(UINT64_MAX) ? static_cast<uint64_t>(time) : UINT64_MAX;
}

// Paraver's header has only the minute, and so has whatever was converted from it. A workflow's dates may be
// whole seconds, and so fall on a minute by chance.
Extent extent_of(const model::Header& header) {
  constexpr uint64_t kMinute = 60'000'000'000;
  const bool is_paraver =
      header.origin.native().ends_with(".prv") || header.origin.native().ends_with(".prv.gz");
  return {header.start_wall_ns, header.duration,
          header.start_wall_ns % kMinute != 0 || (header.is_workflow && !is_paraver)};
}

Moment::Moment(std::string_view text, std::string_view option)
    : spelling_(fmt::format("{} {}", option, text)), time_(parse_moment(text, option)) {}

uint64_t Moment::within(const Extent& extent, uint64_t limit) const {
  if (const auto* time = std::get_if<Time>(&time_)) return time->within(extent.duration);
  const uint64_t start = extent.start_wall_ns;
  if (start == 0 || !extent.has_exact_start) {
    throw Refusal(
        fmt::format("cannot follow {}: the trace {}; give a time from its start, such as 1.5s", spelling_,
                    start == 0 ? "does not say when it began" : "has only the minute in which it began"));
  }
  const uint64_t end = std::max(start + std::min(extent.duration, UINT64_MAX - start), extent.most_wall_ns);
  for (const uint64_t last : {start + std::min(limit, end - start), end}) {
    if (const auto moment =
            std::get<WallTime>(time_).latest_within(std::min(start, extent.least_wall_ns), last))
      return extent.time_at_wall ? extent.time_at_wall(*moment) : *moment - start;
  }
  throw Refusal(fmt::format("{} is outside the trace, which lasts from {} to {}", spelling_,
                            io::local_date_text(start), io::local_date_text(end)));
}

Times parse_times(const TimeOptions& options) {
  if (options.from && options.last)
    throw Refusal("--from and --last both say where to begin; give one of them");
  Times times;
  if (options.from) times.from.emplace(*options.from, "--from");
  if (options.to) times.to.emplace(*options.to, "--to");
  if (options.last) times.last.emplace(*options.last, "--last");
  return times;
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

Window window_of(const Times& times, const Extent& extent) {
  const uint64_t duration = extent.duration;
  const uint64_t to = times.to ? times.to->within(extent) : UINT64_MAX;
  const uint64_t end = std::min(to, duration);
  uint64_t from = times.from ? times.from->within(extent, to) : 0;
  if (times.last) from = end - std::min(end, times.last->within(duration));
  if (from > 0 && from >= duration) {
    throw Refusal(fmt::format("the window is empty: it begins at {}, and the trace ends at {}",
                              in_seconds(from), in_seconds(duration)));
  }
  if (to <= from) {
    throw Refusal(
        fmt::format("the window is empty: it begins at {} and ends at {}", in_seconds(from), in_seconds(to)));
  }
  return {from, end, to >= duration};
}

}  // namespace extrae::filter
