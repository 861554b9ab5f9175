// The categories that programs put regions in, and which of them are off. They are numbered from 1; 0 is
// none, and is never off. Everything here needs the process lock, except find_category.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::runtime {

// 0 if it is not defined.
uint32_t find_category(std::string_view name);
// 0 for an empty name, and when there is no room. `choice` is the value of the setting `categories`.
uint32_t define_category(std::string_view name, std::string_view choice);

bool is_category_off(uint32_t category);
// These two return whether anything has changed. What the first says wins, for as long as the process lives.
bool switch_category(uint32_t category, bool is_on);
bool choose_categories(std::string_view choice);

// Gives each category that is on the value of the gate.
void publish_category_gates();

}  // namespace extrae::runtime
