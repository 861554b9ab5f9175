#include "offline/analyse/tables/table.h"

#include <algorithm>
#include <numeric>

namespace extrae::report {

size_t keep_rows(Table& table, size_t most) {
  if (table.rows.size() <= most) return 0;
  std::vector<size_t> kept(table.rows.size());
  std::iota(kept.begin(), kept.end(), 0);
  if (!table.weights.empty())
    std::ranges::stable_sort(kept, std::greater(), [&](size_t row) { return table.weights[row]; });
  kept.resize(most);
  std::ranges::sort(kept);
  for (size_t row = 0; row < most; ++row) {
    table.rows[row].swap(table.rows[kept[row]]);
    if (!table.weights.empty()) table.weights[row] = table.weights[kept[row]];
  }
  const size_t dropped = table.rows.size() - most;
  table.rows.resize(most);
  if (!table.weights.empty()) table.weights.resize(most);
  return dropped;
}

void keep_columns(Table& table, std::initializer_list<std::string_view> names) {
  std::vector<size_t> kept;
  for (const std::string_view name : names)
    kept.push_back(std::ranges::find(table.columns, name, &Column::name) - table.columns.begin());
  const auto choose = [&]<typename Item>(std::vector<Item>& items) {
    std::vector<Item> chosen;
    chosen.reserve(kept.size());
    for (const size_t index : kept) chosen.push_back(std::move(items.at(index)));
    items = std::move(chosen);
  };
  choose(table.columns);
  for (std::vector<Cell>& row : table.rows) choose(row);
}

}  // namespace extrae::report
