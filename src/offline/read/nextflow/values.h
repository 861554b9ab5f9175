// Nextflow's values, raw or as it writes them for people. Each function gives nothing for any other text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {

std::optional<int64_t> parse_integer(std::string_view text);
// Milliseconds since the epoch. A date without a zone is in local time.
std::optional<int64_t> parse_moment(std::string_view text);
std::optional<int64_t> parse_milliseconds(std::string_view text);
std::optional<int64_t> parse_bytes(std::string_view text);
std::optional<int64_t> parse_tenths_of_percent(std::string_view text);
std::optional<Status> parse_status(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace extrae::readers::nextflow
