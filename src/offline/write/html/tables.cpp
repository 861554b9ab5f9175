#include "offline/write/html/tables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <type_traits>

#include "offline/analyse/tables/human.h"
#include "offline/write/html/names.h"

namespace extrae::writers::html {
namespace {

using nlohmann::json;

constexpr size_t kMostBytesOfCell = 500;
// What the cells that must be whole may take beyond that, in one table.
constexpr size_t kRoomForWholeCells = 2'000'000;
constexpr size_t kMostGroups = 64;

const char* name_of(report::Unit unit) {
  switch (unit) {
    case report::Unit::kText: return "text";
    case report::Unit::kIdentifier: return "identifier";
    case report::Unit::kCount: return "count";
    case report::Unit::kNanoseconds: return "ns";
    case report::Unit::kBytes: return "bytes";
    case report::Unit::kPercent: return "%";
    case report::Unit::kNumber: break;
  }
  return "";
}

json json_of(const report::Cell& cell, size_t most_bytes = kMostBytesOfCell) {
  return std::visit(
      [&]<typename Value>(const Value& value) -> json {
        if constexpr (std::is_same_v<Value, std::string>) {
          return page_text(value, most_bytes);
        } else if constexpr (std::is_same_v<Value, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_integral_v<Value>) {
          // JavaScript would round it.
          return std::abs(static_cast<double>(value)) < 0x1p53 ? json(value) : json(std::to_string(value));
        } else {
          return value;
        }
      },
      cell);
}

// NOLINTNEXTLINE(misc-no-recursion): parts are tables
json json_of(const report::Table& table, size_t all_rows) {
  json result{{"name", table.name}, {"title", page_text(table.title)}, {"allRows", all_rows}};
  json& notes = result["notes"] = json::array();
  for (const std::string& note : table.notes) notes.push_back(page_text(note));
  json& parts = result["parts"] = json::array();
  for (const report::Table& part : table.parts) {
    // The page lists all findings by themselves.
    if (!part.rows.empty() && part.name != "findings") parts.push_back(json_of(part, part.rows.size()));
  }
  if (table.depth_column) result["depthColumn"] = *table.depth_column;
  for (const report::Column& column : table.columns)
    result["columns"].push_back({{"heading", page_text(report::human_heading(column))},
                                 {"unit", name_of(column.unit)},
                                 {"isWhole", column.style == report::Style::kWhole}});
  size_t room = kRoomForWholeCells;
  for (const auto& row : table.rows) {
    json& cells = result["rows"].emplace_back(json::array());
    for (size_t index = 0; index < row.size(); ++index) {
      const auto* text = std::get_if<std::string>(&row[index]);
      const bool is_whole =
          table.columns[index].style == report::Style::kWhole && text != nullptr && text->size() <= room;
      if (is_whole) room -= text->size();
      cells.push_back(json_of(row[index], is_whole ? SIZE_MAX : kMostBytesOfCell));
    }
  }
  return result;
}

size_t column_of(const report::Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name, &report::Column::name) - table.columns.begin();
}

double amount_of(const report::Cell& cell) {
  return std::visit(
      []<typename Value>(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
          return static_cast<double>(value);
        } else {
          return 0.0;
        }
      },
      cell);
}

// The table of senders and receivers as a square that a heat map can show, however many they are: neighbours
// share a row and a column if they are many. The amounts are by sender's group, then by receiver's.
json traffic_of(const report::Table& comm) {
  const size_t sender = column_of(comm, "sender");
  const size_t receiver = column_of(comm, "receiver");
  const size_t count = column_of(comm, "count");
  const size_t bytes = column_of(comm, "bytes");
  std::map<report::Cell, size_t> group_of;
  for (const auto& row : comm.rows) {
    group_of.try_emplace(row.at(sender));
    group_of.try_emplace(row.at(receiver));
  }

  // One row may stand for all the pairs that the report had no room for.
  group_of.erase(report::Cell());

  json groups = json::array();  // the first and the last member of each
  const size_t members = (group_of.size() + kMostGroups - 1) / kMostGroups;
  size_t index = 0;
  for (auto& [member, group] : group_of) {
    if (index++ % members == 0) groups.push_back(json::array({json_of(member)}));
    groups.back()[1] = json_of(member);
    group = groups.size() - 1;
  }

  std::vector<double> counts(groups.size() * groups.size());
  std::vector<double> sizes(counts.size());
  for (const auto& row : comm.rows) {
    if (!group_of.contains(row[sender])) continue;
    const size_t cell = group_of.at(row[sender]) * groups.size() + group_of.at(row[receiver]);
    counts[cell] += amount_of(row.at(count));
    sizes[cell] += amount_of(row.at(bytes));
  }
  return {{"groups", groups}, {"counts", counts}, {"bytes", sizes}};
}

}  // namespace

void add_tables(std::vector<report::Table> tables, json& outline) {
  outline["tables"] = json::array();
  for (report::Table& table : tables) {
    if (table.rows.empty()) continue;
    if (table.name == "comm") outline["traffic"] = traffic_of(table);
    const size_t all_rows = table.rows.size() + table.unmade_rows;
    report::keep_rows(table, kMostTableRows);
    outline["tables"].push_back(json_of(table, all_rows));
  }
}

}  // namespace extrae::writers::html
