#include "shared/config/output_names.h"

#include <chrono>

namespace extrae::config {
namespace {

using platform::decimal;

// As in 20261230-053441-250. It is UTC, because finding the local time is not safe in a signal handler.
void append_time(uint64_t wall_ns, platform::Path& text) {
  const std::chrono::sys_time<std::chrono::milliseconds> time{std::chrono::milliseconds(wall_ns / 1'000'000)};
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  text.append({decimal(static_cast<int>(day.year())), decimal(static_cast<unsigned>(day.month()), 2),
               decimal(static_cast<unsigned>(day.day()), 2), "-", decimal(clock.hours().count(), 2),
               decimal(clock.minutes().count(), 2), decimal(clock.seconds().count(), 2), "-",
               decimal(clock.subseconds().count(), 3)});
}

}  // namespace

void expand_names(std::string_view names, const NameFacts& facts, platform::Path& expanded) {
  expanded.assign({});
  while (!names.empty()) {
    size_t used = 2;
    if (names.starts_with("%p")) {
      expanded.append({decimal(facts.pid)});
    } else if (names.starts_with("%h")) {
      expanded.append({platform::after_last(facts.host, '/')});
    } else if (names.starts_with("%t")) {
      append_time(facts.start_wall_ns, expanded);
    } else {
      expanded.append({{names.data(), 1}});
      used = names.starts_with("%%") ? 2 : 1;
    }
    names.remove_prefix(used);
  }
}

}  // namespace extrae::config
