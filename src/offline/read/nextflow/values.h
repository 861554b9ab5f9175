// Nextflow's values, raw or as it writes them for people. Each function gives nothing for any other text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {

// A date without a zone is in local time.
struct Date {
  int64_t moment = 0;  // milliseconds since the epoch
  int32_t repeat = 0;  // how much later the local clock shows the same again, if it does
  bool is_local = false;
  bool has_milliseconds = true;
};

std::optional<int64_t> parse_integer(std::string_view text);
std::optional<Date> parse_date(std::string_view text, io::Zone& local);
std::optional<int64_t> parse_moment(std::string_view text);
std::optional<int64_t> parse_milliseconds(std::string_view text);
// The most by which the engine has rounded a duration that it spelt so.
uint16_t rounding_of(std::string_view text, int64_t milliseconds);
std::optional<int64_t> parse_bytes(std::string_view text);
std::optional<int64_t> parse_tenths_of_percent(std::string_view text);
std::optional<Status> parse_status(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace extrae::readers::nextflow
