// Dates and zones as logs and people write them. A moment is counted from 1970.
#pragma once

#include <cstdint>
#include <map>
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

// The local time zone. It remembers what it has looked up, so that another machine can read the same dates.
class Zone {
 public:
  using Offsets = std::map<int64_t, int64_t>;  // in seconds east of Greenwich, from each moment on

  Zone() = default;
  // From changes(). With none, it is this machine's.
  explicit Zone(Offsets changes) : offsets_(std::move(changes)), is_given_(!offsets_.empty()) {}

  // When its clock shows what a clock in Greenwich shows at `shown`.
  LocalMoments moments_of(int64_t shown);
  Offsets changes() const;

 private:
  int64_t offset_at(int64_t moment);

  Offsets offsets_;
  bool is_given_ = false;
};

// "2026-12-31 14:03:10.250000 +0100"
std::string local_date_text(uint64_t wall_ns);

}  // namespace extrae::io
