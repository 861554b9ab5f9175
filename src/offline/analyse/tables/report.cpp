#include "offline/analyse/tables/report.h"

#include <array>
#include <optional>

#include "offline/analyse/critical_path/critical_path.h"
#include "offline/analyse/tables/tables.h"
#include "offline/analyse/totals/collect.h"

namespace extrae::report {
namespace {

struct Kind {
  std::string_view name;
  Table (*make)(const TableInput&);
  std::optional<Needs> needs = Needs();  // none if it replays the trace by itself
  bool takes_whole_totals = false;
};

constexpr auto kKinds = std::to_array<Kind>({
    {"summary", summary_table, Needs{.regions = true, .locks = true}, true},
    {"regions", region_table, Needs{.regions = true, .percentiles = true}},
    {"tree", tree_table, Needs{.regions = true, .paths = true}},
    {"samples", sample_table},
    {"events", event_table, std::nullopt},
    {"comm", task_pair_table},
    {"thread-comm", thread_pair_table, Needs{.thread_pairs = true}},
    {"sites", site_table, Needs{.calls = true}},
    {"locks", lock_table, Needs{.locks = true}},
    {"ops", operation_table, Needs{.calls = true}, true},
    {"efficiency", efficiency_table, Needs(), true},
    {"states", state_table},
    {"processes", process_table},
    {"critical-path",
     [](const TableInput& from) { return critical_path(from.whole, from.window, from.findings); },
     std::nullopt},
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
    if (!kind.needs) continue;
    Needs& needs = all ? *all : all.emplace();
    for (const auto part : {&Needs::regions, &Needs::percentiles, &Needs::paths, &Needs::locks,
                            &Needs::thread_pairs, &Needs::calls}) {
      needs.*part = needs.*part || (*kind.needs).*part;
    }
  }
  return all;
}

void add_profile_notes(const TableInput& input, Table& table) {
  const auto note = [&](std::string_view name, const char* text) {
    if (table.name == name) table.notes.emplace_back(text);
  };
  if (table.name == "thread-comm" || table.name == "critical-path") table.notes.clear();
  note("thread-comm",
       "A profile does not know both threads of a message. The table comm has the traffic between tasks.");
  note("critical-path", "A profile has no order of events, and so no critical path.");
  if (table.rows.empty()) return;
  note("summary", "This is a profile: it has totals, and no timeline.");
  note("regions", "A profile has no percentiles.");
  note("ops", "In a profile, a collective has the times of its slowest member.");
  if (!std::ranges::all_of(input.header.topology.threads, &model::Thread::count))
    note("summary", "A profile does not count virtual threads, so it has no count of threads.");
  if (std::ranges::none_of(input.totals.threads, &model::ThreadTimes::is_pooled)) return;

  note("regions",
       "Virtual threads and later threads are together, so their regions have no count of threads.");
  note("efficiency", "Virtual threads and later threads that have ended are left out.");
}

void add_sharing_notes(Table& table) {
  const auto note = [&](std::string_view name, const char* text) {
    if (table.name == name && !table.rows.empty())
      table.notes.push_back(std::string("Fibers share rows, so ") + text);
  };
  note("summary", "their regions have no imbalance.");
  note("regions", "their regions have no count of threads and no imbalance.");
  note("thread-comm", "a thread here may stand for many.");
  note("critical-path", "the path may pass from one to an earlier one of its row that it never waited for.");
}

// What is left of these tables is about the programs that were traced inside the tasks.
void add_workflow_notes(Table& table) {
  if (table.name == "states") {
    if (table.rows.empty()) table.notes.clear();
    table.notes.emplace_back(
        "A workflow's rows are not threads. The table processes has its tasks' queued and running times.");
  }
  const bool is_of_traffic =
      table.name == "comm" || table.name == "thread-comm" || table.name == "sites" || table.name == "ops";
  if (is_of_traffic && table.rows.empty())
    table.notes = {"A workflow has nothing for this table, unless programs are traced inside its tasks."};
}

// In a stretch. Nothing if no table asks for them.
std::optional<Totals> whole_totals_for(std::span<const std::string> names, model::Trace& trace,
                                       const model::Window& window) {
  if (std::ranges::none_of(names, [](const std::string& name) { return kind_of(name).takes_whole_totals; }))
    return std::nullopt;
  io::Findings repeated;
  return collect(trace, {.calls = std::ranges::count(names, "ops") > 0, .stretch = window}, repeated);
}

}  // namespace

std::vector<std::string> table_names() {
  std::vector<std::string> names;
  names.reserve(kKinds.size());
  for (const Kind& kind : kKinds) names.emplace_back(kind.name);
  return names;
}

std::vector<Table> make_tables(model::Trace& trace, std::span<const std::string> names,
                               io::Findings& findings, size_t wanted_rows, const Stretch* stretch) {
  const std::optional<Needs> needs = needs_of(names);
  model::Trace& shown = stretch != nullptr ? stretch->cut : trace;
  const model::Window window = stretch != nullptr ? stretch->window : model::Window();
  const model::Header& header = shown.header();
  const Totals totals =
      needs || header.is_profile ? collect(shown, needs.value_or(Needs()), findings) : Totals();
  const std::optional<Totals> whole_totals =
      stretch != nullptr ? whole_totals_for(names, trace, window) : std::nullopt;
  const TableInput input{shown,       header, totals, findings,
                         wanted_rows, window, trace,  whole_totals ? *whole_totals : totals};
  std::vector<Table> tables;
  for (const std::string& name : names) {
    tables.push_back(kind_of(name).make(input));
    if (header.is_workflow) add_workflow_notes(tables.back());
    if (header.is_profile) {
      add_profile_notes(input, tables.back());
    } else if (count_threads(header.topology) > header.topology.threads.size()) {
      add_sharing_notes(tables.back());
    }
  }
  return tables;
}

}  // namespace extrae::report
