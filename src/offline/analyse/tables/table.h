// A table of a report, before it is written as text, CSV, JSON or part of a page.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace extrae::report {

// How a column is shown to people. Files for programs get the plain numbers. A percentage is out of 100.
enum class Unit : uint8_t { kText, kIdentifier, kCount, kNanoseconds, kBytes, kPercent, kNumber };

enum class Style : uint8_t {
  kPlain,
  kWhole,      // its texts are never shortened, and in text each has a line of its own under its row
  kAttribute,  // its name is a user's key, and is its heading as it is
};

struct Column {
  std::string name;  // as in CSV, such as "total_ns"
  Unit unit = Unit::kText;
  Style style = Style::kPlain;
};

// Empty where there is no value.
using Cell = std::variant<std::monostate, std::string, int64_t, uint64_t, double>;

struct Table {
  std::string name;  // as for --table
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows{};
  std::vector<std::string> notes{};
  // Small tables that follow it. The summary is one row of totals, and its parts say the rest.
  std::vector<Table> parts{};
  // In a tree each row follows its parent, and this column holds its depth, from 0. People get the first
  // column indented by it.
  std::optional<size_t> depth_column{};
  // For each row, unless the most important come first. None outweighs its parent.
  std::vector<uint64_t> weights{};
  size_t unmade_rows = 0;  // less important than those in `rows`
};

// Keeps the most important, in their order, and returns how many it dropped.
size_t keep_rows(Table& table, size_t most);
void keep_columns(Table& table, std::initializer_list<std::string_view> names);

}  // namespace extrae::report
