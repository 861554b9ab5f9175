#include "offline/write/html/outline.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "offline/analyse/tables/human.h"
#include "offline/write/html/names.h"

namespace extrae::writers::html {
namespace {

using nlohmann::json;

constexpr size_t kMostBytesOfCell = 500;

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

json json_of(const report::Cell& cell) {
  return std::visit(
      []<typename Value>(const Value& value) -> json {
        if constexpr (std::is_same_v<Value, std::string>) {
          return page_text(value, kMostBytesOfCell);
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
    result["columns"].push_back(
        {{"heading", page_text(report::human_heading(column))}, {"unit", name_of(column.unit)}});
  for (const auto& row : table.rows) {
    json& cells = result["rows"].emplace_back(json::array());
    for (const report::Cell& cell : row) cells.push_back(json_of(cell));
  }
  return result;
}

json json_of(const Traffic& traffic) {
  json groups = json::array();
  for (const Traffic::Group& group : traffic.groups)
    groups.push_back(json::array({json_of(group.first), json_of(group.last)}));
  return {{"groups", groups}, {"counts", traffic.counts}, {"bytes", traffic.bytes}};
}

json json_of(const Style& style) {
  using Kind = model::Definition::Kind;
  constexpr std::array kShapes{"states", "slices", "instants", "counter"};
  const model::Definition* known = style.definition;
  const auto* category = known != nullptr && known->kind == Kind::kCategory
                             ? static_cast<const model::Category*>(known)
                             : nullptr;
  const bool is_described = category != nullptr && category->is_described;
  return {{"name", known != nullptr ? page_text(known->name) : "State"},
          {"number", known != nullptr ? known->id : 0},
          {"shape", kShapes.at(static_cast<size_t>(style.shape))},
          {"unit", known != nullptr ? page_text(known->unit) : ""},
          {"leads", is_described || (category != nullptr && is_communication(category->paradigm))},
          {"isSinceLast", known != nullptr && known->kind == Kind::kMetric &&
                              static_cast<const model::Metric*>(known)->is_increase},
          {"isMinor", known != nullptr && known->is_minor},
          {"isDescribed", is_described}};
}

void write_rows(const model::Topology& topology, Bytes& bytes) {
  bytes.natural(topology.tasks.size());
  auto thread = topology.threads.begin();
  for (const model::Task& task : topology.tasks) {
    bytes.text(page_text(task.name));
    bytes.text(page_text(topology.nodes[task.node].name));
    bytes.natural(task.pid);
    bytes.natural(task.thread_count);
    for (uint32_t index = 0; index < task.thread_count; ++index) bytes.text(page_text(thread++->name));
  }
}

}  // namespace

Outline::Outline(const model::Header& header, std::string title, std::vector<report::Table> tables,
                 const io::Findings& findings)
    : header_(header), title_(std::move(title)) {
  for (const io::Finding& finding : findings.all()) {
    if (finding.severity != io::Severity::kFailure)
      (finding.severity == io::Severity::kNote ? notes_ : warnings_).push_back(page_text(finding.text));
  }
  for (report::Table& table : tables) {
    if (table.rows.empty()) continue;
    if (table.name == "comm") traffic_ = traffic_of(table);
    const size_t all_rows = table.rows.size() + table.unmade_rows;
    report::keep_rows(table, kMostRows);
    tables_.push_back({std::move(table), all_rows});
  }
}

void Outline::write(const Styles& styles, const Census& census, const Detail& detail, Bytes& bytes) const {
  json outline{{"title", page_text(title_)},    {"startMs", header_.start_wall_ns / 1'000'000},
               {"duration", header_.duration},  {"isProfile", header_.is_profile},
               {"events", header_.event_count}, {"allArrows", census.arrows()},
               {"allItems", census.items()},    {"resolution", std::ldexp(1.0, detail.level)},
               {"warnings", warnings_},         {"notes", notes_},
               {"traffic", json_of(traffic_)},  {"types", json::array()},
               {"tables", json::array()}};
  for (const Style& style : styles.all()) outline["types"].push_back(json_of(style));
  for (const CutTable& cut : tables_) outline["tables"].push_back(json_of(cut.table, cut.all_rows));
  bytes.text(outline.dump());
  write_rows(header_.topology, bytes);
}

}  // namespace extrae::writers::html
