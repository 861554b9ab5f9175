// JSON's numbers, from their text.
#pragma once

#include <optional>
#include <string_view>

#include "offline/model/definitions.h"

namespace extrae::readers::chrome {

// These are empty unless the whole text is such a number, and finite.
std::optional<int64_t> integer_of(std::string_view text);
std::optional<double> real_of(std::string_view text);

// The narrowest that loses no digit of an integer.
model::ValueType type_of_number(std::string_view text);

// To the nearest one, without a double, which cannot hold nanoseconds since 1970. What is beyond
// kMostMicroseconds gives a little more than that.
std::optional<int64_t> nanoseconds_of(std::string_view microseconds);

}  // namespace extrae::readers::chrome
