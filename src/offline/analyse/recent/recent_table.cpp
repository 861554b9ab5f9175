#include "offline/analyse/recent/recent_table.h"

#include <algorithm>

namespace extrae::report {
namespace {

size_t index_of_column(const Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name, &Column::name) - table.columns.begin();
}

Cell cell_of(std::optional<uint64_t> duration) { return duration ? Cell(*duration) : Cell(); }

// Figures that are too low get columns of their own, so that no script takes them for the true ones.
std::vector<Cell> row_of(const RecentRegion& region, const RecentStretch& stretch, bool is_for_people) {
  const model::RegionTotals& totals = region.totals;
  const auto length = static_cast<double>(stretch.to - stretch.from);
  const Cell rate = static_cast<double>(totals.calls.count) * 1e9 / length;
  const Cell share = 100 * static_cast<double>(totals.inclusive) / length;
  const auto only_if = [](bool condition, const Cell& cell) { return condition ? cell : Cell(); };
  const bool is_whole = !stretch.lacks_calls;
  return {std::string(region.name),
          only_if(region.is_span || !is_for_people, std::string(region.is_span ? "span" : "region")),
          only_if(is_whole, totals.calls.count),
          only_if(is_whole, rate),
          only_if(is_whole, share),
          only_if(!is_whole, rate),
          only_if(!is_whole, share),
          cell_of(totals.percentile(50)),
          cell_of(totals.percentile(90)),
          cell_of(totals.percentile(99)),
          only_if(totals.percentile(100).has_value(), totals.calls.max),
          region.open_calls,
          only_if(region.open_calls > 0, region.oldest_open),
          only_if(!is_for_people, stretch.from),
          only_if(!is_for_people, stretch.to)};
}

}  // namespace

Table recent_table(const RecentStretch& stretch, const RecentOrder& order, bool is_for_people) {
  Table table{.name = "top",
              .title = {},
              .columns = {{"region"},
                          {"kind"},
                          {"calls", Unit::kCount},
                          {"calls_per_s", Unit::kNumber},
                          {"share_percent", Unit::kPercent},
                          {"least_calls_per_s", Unit::kNumber},
                          {"least_share_percent", Unit::kPercent},
                          {"p50_ns", Unit::kNanoseconds},
                          {"p90_ns", Unit::kNanoseconds},
                          {"p99_ns", Unit::kNanoseconds},
                          {"max_ns", Unit::kNanoseconds},
                          {"open", Unit::kCount},
                          {"oldest_ns", Unit::kNanoseconds},
                          {"from_ns", Unit::kIdentifier},
                          {"to_ns", Unit::kIdentifier}}};
  if (stretch.to <= stretch.from) return table;
  for (const RecentRegion& region : stretch.regions)
    table.rows.push_back(row_of(region, stretch, is_for_people));
  std::ranges::sort(table.rows);
  size_t column = index_of_column(table, "least_" + std::string(order.column));
  if (!stretch.lacks_calls || column == table.columns.size()) column = index_of_column(table, order.column);
  if (column != 0)
    std::ranges::stable_sort(table.rows, std::greater(),
                             [&](const auto& row) -> const Cell& { return row[column]; });
  if (table.rows.empty()) table.notes.emplace_back("No call has ended in this time, and none is open.");
  return table;
}

}  // namespace extrae::report
