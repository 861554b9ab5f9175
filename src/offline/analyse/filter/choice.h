// What the user asks to keep, and the readers of its spellings.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "offline/analyse/filter/wall_time.h"
#include "offline/model/trace.h"
#include "offline/model/window.h"

namespace extrae::filter {

// A choice that cannot be followed. It is no io::Error, since it is the same for every output.
class Refusal : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

class NothingLeft : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// Nanoseconds, or a share of the trace's duration.
class Time {
 public:
  // "1.5s", "1h 30m" or "20%". `option` is for the refusal.
  Time(std::string_view text, std::string_view option);
  static std::optional<Time> parse(std::string_view text);
  uint64_t within(uint64_t duration) const;

 private:
  Time() = default;

  long double amount_ = 0;
  bool is_share_ = false;
};

// When a trace began, and how long it lasts.
struct Extent {
  uint64_t start_wall_ns = 0;  // 0 if unknown
  uint64_t duration = 0;
  bool has_exact_start = true;  // otherwise only its minute is known
  // Where the wall clock may have been set meanwhile: what it showed, and the time at which it showed that.
  uint64_t least_wall_ns = UINT64_MAX;
  uint64_t most_wall_ns = 0;
  std::function<uint64_t(uint64_t wall_ns)> time_at_wall{};
};

Extent extent_of(const model::Header& header);

// A Time from the trace's start, or a WallTime.
class Moment {
 public:
  Moment(std::string_view text, std::string_view option);
  // From the trace's start. A time of day is the latest one before `limit`, if there is one. Throws Refusal.
  uint64_t within(const Extent& extent, uint64_t limit = UINT64_MAX) const;

 private:
  std::string spelling_;  // with its option
  std::variant<Time, WallTime> time_;
};

// What --from, --to and --last ask for. With none of them, it is the whole trace.
struct Times {
  std::optional<Moment> from{};
  std::optional<Moment> to{};
  std::optional<Time> last{};  // before `to`

  bool empty() const { return !from && !to && !last; }
};

// The same as they were typed.
struct TimeOptions {
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> last;
};

// Throws Refusal.
Times parse_times(const TimeOptions& options);

// To the nanosecond and with no exponent, as in "0.00002 s".
std::string in_seconds(uint64_t time);

struct Range {
  uint64_t first = 0;
  uint64_t last = 0;
};

// "3" or "4-7". Empty for anything else.
std::optional<Range> parse_range(std::string_view text);
// "10%" gives 0.1.
double parse_share(std::string_view text);

// Empty members choose everything.
struct Choice {
  Times times{};
  std::optional<Time> min_duration{};
  std::vector<Range> tasks{};        // counted from 1
  std::vector<std::string> types{};  // numbers, ranges or patterns of names
  std::vector<std::string> excluded_types{};
  std::vector<std::string> regions{};
  std::vector<std::string> excluded_regions{};
  std::vector<std::string> conditions{};  // on attributes
  std::string rules{};                    // the path of a filter file
  bool keeps_states = true;
  bool keeps_messages = true;
  // The result is added up and not drawn, and the sums of adjacent windows must give the whole's. So no level
  // is repeated at the start, a message belongs where it was sent, and an empty result is no error.
  bool is_for_totals = false;
};

using model::Window;

// From the start of the trace. Throws Refusal.
Window window_of(const Times& times, const Extent& extent);

}  // namespace extrae::filter
