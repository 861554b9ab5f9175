#include "offline/write/html/detail.h"

#include <map>
#include <numeric>

namespace extrae::writers::html {

uint64_t ItemCounts::items() const { return std::reduce(joined_at_.begin(), joined_at_.end()); }

Detail ItemCounts::finest_within(uint64_t most_items) const {
  if (items() <= most_items) return {};

  // A quarter is for the quietest lines, so that a few marks or phases stay exact beside a busy loop.
  std::map<uint64_t, uint64_t> items_by_line_size;
  for (const Line& line : lines_) items_by_line_size[line.items] += line.items;
  Detail detail{.exact_up_to = 0};
  uint64_t exact_items = 0;
  for (const auto& [size, items_of_size] : items_by_line_size) {
    if (exact_items + items_of_size > most_items / 4) break;
    exact_items += items_of_size;
    detail.exact_up_to = size;
  }

  // This counts the quiet lines twice, and so errs towards fewer items.
  uint64_t kept = exact_items + items() - joined_at_[0];
  while (kept > most_items && detail.level + 1 < PreviousItem::kNever) kept -= joined_at_[++detail.level];
  return detail;
}

}  // namespace extrae::writers::html
