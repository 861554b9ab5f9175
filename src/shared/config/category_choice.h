// What the setting `categories` says of a category.
#pragma once

#include <cstddef>
#include <string_view>

namespace extrae::config {

// A longer name is cut.
inline constexpr size_t kLongestCategory = 255;

// The last item that matches decides. Without one, the category is on unless an item has no minus.
bool is_category_chosen(std::string_view choice, std::string_view name);

}  // namespace extrae::config
