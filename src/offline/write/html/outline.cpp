#include "offline/write/html/outline.h"

#include <array>

#include "offline/write/html/names.h"
#include "offline/write/html/tables.h"

namespace extrae::writers::html {
namespace {

using nlohmann::json;

const char* role_of(const model::Definition* definition) {
  if (definition == nullptr || definition->kind == model::Definition::Kind::kMetric) return "";
  if (definition->kind == model::Definition::Kind::kCategory)
    return static_cast<const model::Category*>(definition)->role.action == model::Action::kSpanWork ? "work"
                                                                                                    : "";
  const auto& key = static_cast<const model::Key&>(*definition);
  if (key.meaning == model::Key::Meaning::kSpan) return "span";
  if (key.meaning == model::Key::Meaning::kForSpan) return "forSpan";
  return key.is_programs() ? "program" : "";
}

const std::string& name_of(const model::Definition& definition) {
  if (definition.kind != model::Definition::Kind::kKey) return definition.name;
  const auto& key = static_cast<const model::Key&>(definition);
  return key.replaces && !key.identifier.empty() ? key.identifier : key.name;
}

json json_of(const Type& type) {
  using Kind = model::Definition::Kind;
  constexpr std::array kShapes{"states", "slices", "instants", "counter"};
  const model::Definition* known = type.definition;
  const auto* category = known != nullptr && known->kind == Kind::kCategory
                             ? static_cast<const model::Category*>(known)
                             : nullptr;
  const bool is_described = category != nullptr && category->is_described;
  return {{"name", known != nullptr ? page_text(name_of(*known)) : "State"},
          {"number", known != nullptr ? known->id : 0},
          {"shape", kShapes.at(static_cast<size_t>(type.shape))},
          {"unit", known != nullptr ? page_text(known->unit) : ""},
          {"leads", is_described || (category != nullptr && is_communication(category->paradigm))},
          {"isSinceLast", known != nullptr && known->kind == Kind::kMetric &&
                              static_cast<const model::Metric*>(known)->is_increase},
          {"isMinor", known != nullptr && known->is_minor},
          {"isDescribed", is_described},
          {"role", role_of(known)}};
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

Bytes outline_of(const model::Header& header, const std::string& title, std::vector<report::Table> tables,
                 const io::Findings& findings, const Types& types, const ItemCounts& counts) {
  json outline{{"title", page_text(title)},    {"startMs", header.start_wall_ns / 1'000'000},
               {"duration", header.duration},  {"isProfile", header.is_profile},
               {"events", header.event_count}, {"allArrows", counts.arrows()},
               {"allItems", counts.items()},   {"warnings", json::array()},
               {"notes", json::array()}};
  for (const io::Finding& finding : findings.all()) {
    if (finding.severity != io::Severity::kFailure)
      outline[finding.severity == io::Severity::kNote ? "notes" : "warnings"].push_back(
          page_text(finding.text));
  }
  for (const Type& type : types.all()) outline["types"].push_back(json_of(type));
  add_tables(std::move(tables), outline);
  Bytes bytes;
  bytes.text(outline.dump());
  write_rows(header.topology, bytes);
  return bytes;
}

}  // namespace extrae::writers::html
