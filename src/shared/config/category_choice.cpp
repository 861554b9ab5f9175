#include "shared/config/category_choice.h"

#include <optional>

#include "shared/platform/text.h"

namespace extrae::config {
namespace {

// Only `*` is special, so that any other name stands for itself.
bool matches(std::string_view pattern, std::string_view name) {
  if (pattern.find('*') == std::string_view::npos) return platform::cut_to(pattern, kLongestCategory) == name;
  const std::string_view first = platform::take_item(pattern, '*');
  if (!name.starts_with(first)) return false;
  name.remove_prefix(first.size());
  while (pattern.find('*') != std::string_view::npos) {
    const std::string_view part = platform::take_item(pattern, '*');
    const size_t place = name.find(part);
    if (place == std::string_view::npos) return false;
    name.remove_prefix(place + part.size());
  }
  return name.ends_with(pattern);
}

}  // namespace

bool is_category_chosen(std::string_view choice, std::string_view name) {
  name = platform::cut_to(name, kLongestCategory);
  bool lists_what_is_on = false;
  std::optional<bool> decision;
  while (!choice.empty()) {
    std::string_view item = platform::trimmed(platform::take_item(choice, ','));
    if (item.empty()) continue;
    const bool is_on = item.front() != '-';
    if (!is_on) item.remove_prefix(1);
    lists_what_is_on = lists_what_is_on || is_on;
    if (matches(item, name)) decision = is_on;
  }
  return decision.value_or(!lists_what_is_on);
}

}  // namespace extrae::config
