// What the user asks to keep, and the readers of its spellings.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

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
  // "1.5s", "200us" or "20%". `option` is for the refusal.
  Time(std::string_view text, std::string_view option);
  uint64_t within(uint64_t duration) const;

 private:
  long double amount_ = 0;
  bool is_share_ = false;
};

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
  std::optional<Time> from{};
  std::optional<Time> to{};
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

Window window_of(const Choice& choice, uint64_t duration);

}  // namespace extrae::filter
