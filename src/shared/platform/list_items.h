// Lists in text, taken apart without allocating or throwing.
#pragma once

#include <algorithm>
#include <string_view>

namespace extrae::platform {

// Removes and returns what precedes the first separator.
inline std::string_view take_item(std::string_view& list, char separator) {
  const std::string_view item(list.data(), std::min(list.find(separator), list.size()));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

}  // namespace extrae::platform
