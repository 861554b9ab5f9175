// Changes that keep an input's framing and aim at the edges of its numbers. Changes to bytes alone would need
// many more runs to get as far.
#pragma once

#include <random>
#include <string>
#include <string_view>

namespace fuzz {

// Of an input as raw_input.h has it.
std::string mutate_records(std::string_view input, std::mt19937_64& random);
std::string mutate_lines(std::string_view input, std::mt19937_64& random);

}  // namespace fuzz
