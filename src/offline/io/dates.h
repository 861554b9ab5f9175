// Dates and zones as logs and people write them. A moment is counted from 1970.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace extrae::io {

// Seconds east of Greenwich, from Z, UTC, +01, +0100 or +01:00.
std::optional<int64_t> parse_zone(std::string_view text);

// In seconds. They differ in the hour that a change of the clocks repeats, where mktime would pick either.
struct LocalMoments {
  int64_t first;
  int64_t last;
};

// When the local clock shows what a clock in Greenwich shows at `shown`.
LocalMoments local_moments(int64_t shown);

// "2026-12-31 14:03:10.250000 +0100"
std::string local_date_text(uint64_t wall_ns);

}  // namespace extrae::io
