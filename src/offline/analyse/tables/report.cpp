#include "offline/analyse/tables/report.h"

#include <array>
#include <optional>

#include "offline/analyse/critical_path/critical_path.h"
#include "offline/analyse/tables/tables.h"
#include "offline/analyse/totals/collect.h"
#include "offline/analyse/totals/profile_totals.h"

namespace extrae::report {
namespace {

struct Kind {
  std::string_view name;
  Table (*make)(const Material&);  // null for the one that replays the trace by itself
  Needs needs{};
};

constexpr auto kKinds = std::to_array<Kind>({
    {"summary", summary_table, {.regions = true}},
    {"regions", region_table, {.regions = true, .percentiles = true}},
    {"tree", tree_table, {.regions = true, .paths = true}},
    {"events", event_table, {.values = true}},
    {"comm", task_pair_table},
    {"thread-comm", thread_pair_table, {.thread_pairs = true}},
    {"sites", site_table, {.calls = true}},
    {"ops", operation_table, {.calls = true}},
    {"efficiency", efficiency_table},
    {"states", state_table},
    {"processes", process_table},
    {"critical-path", nullptr},
});

const Kind& kind_of(const std::string& name) {
  const auto* kind = std::ranges::find(kKinds, name, &Kind::name);
  if (kind == kKinds.end()) throw io::Error("there is no table called " + name);
  return *kind;
}

// Nothing if no table is made from totals.
std::optional<Needs> needs_of(std::span<const std::string> names) {
  std::optional<Needs> all;
  for (const std::string& name : names) {
    const Kind& kind = kind_of(name);
    if (kind.make == nullptr) continue;
    Needs& needs = all ? *all : all.emplace();
    for (const auto part : {&Needs::regions, &Needs::percentiles, &Needs::paths, &Needs::values,
                            &Needs::thread_pairs, &Needs::calls}) {
      needs.*part = needs.*part || kind.needs.*part;
    }
  }
  return all;
}

}  // namespace

std::vector<std::string> table_names() {
  std::vector<std::string> names;
  names.reserve(kKinds.size());
  for (const Kind& kind : kKinds) names.emplace_back(kind.name);
  return names;
}

std::vector<Table> make_tables(model::Trace& trace, const analysis::Presentation& presentation,
                               std::span<const std::string> names, io::Findings& findings) {
  const std::optional<Needs> needs = needs_of(names);
  const model::Header& header = trace.header();
  const bool is_profile = header.profile != nullptr;
  Totals totals;
  if (needs)
    totals = is_profile ? totals_of_profile(header, presentation, findings)
                        : collect(trace, presentation, *needs, findings);
  const Material material{header, presentation, totals, findings};
  std::vector<Table> tables;
  for (const std::string& name : names) {
    const Kind& kind = kind_of(name);
    tables.push_back(kind.make != nullptr ? kind.make(material)
                                          : critical_path(trace, presentation, findings));
    if (is_profile) add_profile_notes(header, tables.back());
  }
  return tables;
}

}  // namespace extrae::report
