#include "offline/io/dates.h"

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>

namespace extrae::io {
namespace {

tm local_parts(time_t moment) {
  tm parts{};
  return localtime_r(&moment, &parts) != nullptr ? parts : tm{};
}

}  // namespace

// Only newer C libraries read these with strptime.
std::optional<int64_t> parse_zone(std::string_view text) {
  if (text == "Z" || text == "UTC") return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string digits(text.substr(1));
  if (digits.size() == 5 && digits[2] == ':') digits.erase(2, 1);
  if (digits.size() == 2) digits += "00";
  if (digits.size() != 4 || digits.find_first_not_of("0123456789") != std::string::npos || digits[2] > '5')
    return std::nullopt;
  const int64_t number = std::stoi(digits);
  return (text[0] == '-' ? -60 : 60) * (number / 100 * 60 + number % 100);
}

int64_t Zone::offset_at(int64_t moment) {
  if (is_given_) {
    const auto later = offsets_.upper_bound(moment);
    return (later == offsets_.begin() ? later : std::prev(later))->second;
  }
  // Clocks change only on a quarter of an hour.
  constexpr int64_t kQuarter = 900;
  const auto [entry, is_new] = offsets_.try_emplace(moment - moment % kQuarter);
  if (is_new) entry->second = local_parts(moment).tm_gmtoff;
  return entry->second;
}

Zone::Offsets Zone::changes() const {
  Offsets changes;
  for (const auto& [moment, offset] : offsets_) {
    if (changes.empty() || changes.rbegin()->second != offset) changes.emplace(moment, offset);
  }
  return changes;
}

LocalMoments Zone::moments_of(int64_t shown) {
  constexpr int64_t kDay = 86400;
  const int64_t before = offset_at(shown - kDay);
  const int64_t after = offset_at(shown + kDay);
  const bool may_be_after = before != after && offset_at(shown - after) == after;
  if (may_be_after && offset_at(shown - before) != before) return {shown - after, shown - after};
  return {shown - before, shown - (may_be_after ? after : before)};
}

std::string local_date_text(uint64_t wall_ns) {
  constexpr uint64_t kSecond = 1'000'000'000;
  const tm date = local_parts(static_cast<time_t>(wall_ns / kSecond));
  const int64_t zone_minutes = std::abs(date.tm_gmtoff) / 60;
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}.{:06} {}{:02}{:02}", date.tm_year + 1900,
                     date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec,
                     wall_ns % kSecond / 1000, date.tm_gmtoff < 0 ? '-' : '+', zone_minutes / 60,
                     zone_minutes % 60);
}

}  // namespace extrae::io
