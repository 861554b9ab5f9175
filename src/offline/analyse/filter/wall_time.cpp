#include "offline/analyse/filter/wall_time.h"

#include <algorithm>
#include <chrono>

#include "offline/io/dates.h"
#include "offline/io/text.h"

namespace extrae::filter {
namespace {

constexpr int64_t kSecondNs = 1'000'000'000;
constexpr int64_t kDaySeconds = 86400;
// In the year 2255. With a few days added, its nanoseconds still fit 63 bits.
constexpr int64_t kLatestSecond = 9'000'000'000;

bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

template <typename Number>
bool take_up_to(std::string_view& text, Number most, Number& number) {
  return platform::parse_number(take_digits(text), number) && number <= most;
}

// Leaves the text as it is unless it begins with a date.
std::optional<int64_t> take_day(std::string_view& text) {
  std::string_view rest = text;
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  if (!take_up_to(rest, 2250, year) || year < 1970 || !take_one_of(rest, "-/") ||
      !take_up_to(rest, 12U, month) || !take_one_of(rest, "-/") || !take_up_to(rest, 31U, day))
    return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  text = rest;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

}  // namespace

std::optional<WallTime> WallTime::parse(std::string_view text) {
  text = io::trimmed(text);
  WallTime time;
  if (take_one_of(text, "@")) {
    time.day_ = 0;
    time.zone_ = 0;
    const bool is_valid = take_up_to(text, kLatestSecond, time.second_) && time.take_fraction(text);
    return is_valid && text.empty() ? std::optional(time) : std::nullopt;
  }
  time.day_ = take_day(text);
  if (time.day_ && text.empty()) {
    time.precision_ns_ = kDaySeconds * kSecondNs;
    return time;
  }
  if ((time.day_ && !take_one_of(text, "T ")) || !time.take_time_of_day(text)) return std::nullopt;
  time.zone_ = io::parse_zone(io::trimmed(text));
  return time.zone_ || text.empty() ? std::optional(time) : std::nullopt;
}

bool WallTime::take_time_of_day(std::string_view& text) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!take_up_to(text, 23, hour) || !take_one_of(text, ":") || !take_up_to(text, 59, minute)) return false;
  precision_ns_ = 60 * kSecondNs;
  if (take_one_of(text, ":") && (!take_up_to(text, 60, second) || !take_fraction(text))) return false;
  second_ = (hour * 60 + minute) * 60 + second;
  return true;
}

// The logs of Java and Python have a comma there.
bool WallTime::take_fraction(std::string_view& text) {
  precision_ns_ = kSecondNs;
  if (!take_one_of(text, ".,")) return true;
  const std::string_view digits = take_digits(text);
  for (const char digit : digits.substr(0, 9)) {
    precision_ns_ /= 10;
    nanosecond_ += (digit - '0') * precision_ns_;
  }
  return !digits.empty();
}

std::optional<uint64_t> WallTime::latest_within(uint64_t first_ns, uint64_t last_ns) const {
  const auto first = static_cast<int64_t>(std::min<uint64_t>(first_ns, kLatestSecond * kSecondNs));
  const auto last = static_cast<int64_t>(std::min<uint64_t>(last_ns, kLatestSecond * kSecondNs));
  std::optional<uint64_t> near_miss;
  // No zone is more than a day from Greenwich.
  const int64_t latest_day = day_.value_or(last / kSecondNs / kDaySeconds + 1);
  for (int64_t day = latest_day; day >= day_.value_or(latest_day - 3); --day) {
    const int64_t shown = day * kDaySeconds + second_;
    const io::LocalMoments moments =
        zone_ ? io::LocalMoments{shown - *zone_, shown - *zone_} : io::Zone().moments_of(shown);
    for (const int64_t second : {moments.last, moments.first}) {
      const int64_t moment = second * kSecondNs + nanosecond_;
      if (moment >= first && moment <= last) return moment;
      if (!near_miss && moment > first - precision_ns_ && moment < last + precision_ns_)
        near_miss = std::clamp(moment, first, last);
    }
  }
  return near_miss;
}

}  // namespace extrae::filter
