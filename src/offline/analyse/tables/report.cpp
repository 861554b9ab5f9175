#include "offline/analyse/tables/report.h"

#include <array>
#include <optional>

#include "offline/analyse/critical_path/critical_path.h"
#include "offline/analyse/tables/region_split.h"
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
    {"summary", summary_table,
     Needs{.regions = true, .percentiles = true, .locks = true, .slow_calls = kSlowCalls}, true},
    {"regions", region_table, Needs{.regions = true, .percentiles = true}},
    {"slowest", slowest_table, Needs{.regions = true, .percentiles = true, .slow_calls = kSlowCalls}},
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
std::optional<Needs> needs_of(std::span<const std::string> names, const Options& options) {
  std::optional<Needs> all;
  for (const std::string& name : names) {
    const Kind& kind = kind_of(name);
    if (!kind.needs || (options.by && name == "regions")) continue;
    Needs& needs = all ? *all : all.emplace();
    if (kind.needs->slow_calls > 0) needs.slow_calls = options.slow_calls;
    for (const auto part : {&Needs::regions, &Needs::percentiles, &Needs::paths, &Needs::locks,
                            &Needs::thread_pairs, &Needs::calls}) {
      needs.*part = needs.*part || (*kind.needs).*part;
    }
  }
  return all;
}

bool lacks_percentiles(const Totals& totals) {
  for (uint32_t index = 0; index < totals.regions.end(); ++index) {
    const model::RegionTotals& region = totals.regions[index];
    if (region.calls.count > 0 && !(region.percentile(50) && region.percentile(90) && region.percentile(99)))
      return true;
  }
  return false;
}

void add_profile_notes(const TableInput& input, Table& table) {
  const auto note = [&](std::string_view name, const char* text) {
    if (table.name == name) table.notes.emplace_back(text);
  };
  if (table.name == "thread-comm" || table.name == "critical-path" || table.name == "slowest")
    table.notes.clear();
  note("thread-comm",
       "A profile does not know both threads of a message. The table comm has the traffic between tasks.");
  note("slowest",
       "A profile keeps totals and no single calls. The table regions has the longest time of each region.");
  note("critical-path", "A profile has no order of events, and so no critical path.");
  if (table.rows.empty()) return;
  note("summary", "This is a profile: it has totals, and no timeline.");
  if (table.name == "regions" && lacks_percentiles(input.totals)) {
    note(
        "regions",
        "A percentile is empty where the profile did not keep enough durations: it is of an earlier release, "
        "or needs a higher EXTRAE_PROFILE_ENTRIES.");
  }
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
                               io::Findings& findings, const Options& options) {
  const Stretch* stretch = options.stretch;
  const std::optional<Needs> needs = needs_of(names, options);
  model::Trace& shown = stretch != nullptr ? stretch->cut : trace;
  const model::Window window = stretch != nullptr ? stretch->window : model::Window();
  const model::Header& header = shown.header();
  // The repairs are reported once.
  io::Findings repeated;
  std::optional<RegionSplit> split;
  if (options.by) split = split_regions(shown, *options.by, needs && needs->regions ? repeated : findings);
  const Totals totals =
      needs || header.is_profile ? collect(shown, needs.value_or(Needs()), findings) : Totals();
  const std::optional<Totals> whole_totals =
      stretch != nullptr ? whole_totals_for(names, trace, window) : std::nullopt;
  const TableInput input{shown,
                         header,
                         totals,
                         findings,
                         options.wanted_rows,
                         window,
                         trace,
                         whole_totals ? *whole_totals : totals,
                         options.has_plain_numbers};
  std::vector<Table> tables;
  for (const std::string& name : names) {
    if (split && name == "regions") {
      tables.push_back(region_table({.trace = shown,
                                     .header = header,
                                     .totals = split->totals,
                                     .findings = findings,
                                     .wanted_rows = options.wanted_rows,
                                     .split = &*split}));
    } else {
      tables.push_back(kind_of(name).make(input));
    }
    if (header.is_workflow) add_workflow_notes(tables.back());
    if (header.is_profile) {
      add_profile_notes(input, tables.back());
    } else if (std::ranges::any_of(header.topology.threads, [](const model::Thread& row) {
                 return row.count > 1 && !row.holds_spans;
               })) {
      add_sharing_notes(tables.back());
    }
  }
  return tables;
}

}  // namespace extrae::report
