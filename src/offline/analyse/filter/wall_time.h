// A time by the wall clock, as people type it or paste it from a log.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace extrae::filter {

class WallTime {
 public:
  // "14:03", "14:03:10.250", "2026-12-31 14:03:10", "2026-12-31T14:03:10Z" or "@1798725790.25". Without a
  // zone it is local time. Nothing for any other text.
  static std::optional<WallTime> parse(std::string_view text);

  // The latest moment from `first_ns` to `last_ns` that it may mean, in nanoseconds since 1970. A time
  // that misses them by less than its last digit gives the nearer one.
  std::optional<uint64_t> latest_within(uint64_t first_ns, uint64_t last_ns) const;

 private:
  bool take_time_of_day(std::string_view& text);
  bool take_fraction(std::string_view& text);

  std::optional<int64_t> day_;  // since 1970
  int64_t second_ = 0;          // from the start of the day
  int64_t nanosecond_ = 0;
  int64_t precision_ns_ = 0;     // the value of its last digit
  std::optional<int64_t> zone_;  // seconds east of Greenwich
};

}  // namespace extrae::filter
