#include "offline/write/html/traffic.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <type_traits>

namespace extrae::writers::html {
namespace {

constexpr size_t kMostGroups = 64;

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

}  // namespace

Traffic traffic_of(const report::Table& comm) {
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

  Traffic traffic;
  const size_t members = (group_of.size() + kMostGroups - 1) / kMostGroups;
  size_t index = 0;
  for (auto& [member, group] : group_of) {
    if (index++ % members == 0) traffic.groups.push_back({member, member});
    traffic.groups.back().last = member;
    group = traffic.groups.size() - 1;
  }

  const size_t side = traffic.groups.size();
  traffic.counts.resize(side * side);
  traffic.bytes.resize(side * side);
  for (const auto& row : comm.rows) {
    if (!group_of.contains(row[sender])) continue;
    const size_t cell = group_of.at(row[sender]) * side + group_of.at(row[receiver]);
    traffic.counts[cell] += amount_of(row.at(count));
    traffic.bytes[cell] += amount_of(row.at(bytes));
  }
  return traffic;
}

}  // namespace extrae::writers::html
