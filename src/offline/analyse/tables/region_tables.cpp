// Regions, flat and as a tree.
#include "offline/analyse/tables/region_split.h"
#include "offline/analyse/tables/tables.h"
#include "offline/analyse/totals/region_collector.h"

namespace extrae::report {
namespace {

struct Spread {
  uint64_t threads = 0;
  uint64_t most = 0;  // on one of them
  bool has_shared_row = false;
  bool has_spans = false;
  bool has_no_thread = false;  // as a span, or as a workflow's process
};

std::vector<Spread> spreads_of(const TableInput& input) {
  const Totals& totals = input.totals;
  std::vector<Spread> spreads(totals.regions.end());
  for (uint32_t index = 1; index < totals.thread_regions.end(); ++index) {
    const auto [thread, region] = totals.thread_regions.key(index);
    Spread& spread = spreads[region];
    const model::Thread& row = input.header.topology.threads[thread];
    if (row.holds_spans) spread.has_spans = true;
    if (row.count > 1) spread.has_shared_row = true;
    if (row.holds_spans || input.header.is_workflow_row(thread)) spread.has_no_thread = true;
    ++spread.threads;
    spread.most = std::max(spread.most, totals.thread_regions[index].inclusive);
  }
  return spreads;
}

// A track has no states, so only its regions say how long it lived.
double time_of_all_threads(const TableInput& input) {
  double time = 0;
  for (uint32_t index = 0; index < input.totals.threads.size(); ++index) {
    const model::ThreadTimes& thread = input.totals.threads[index];
    if (!input.header.is_workflow_row(index) && !input.header.topology.threads[index].holds_spans)
      time += static_cast<double>(std::max(thread.alive, thread.in_regions));
  }
  return time;
}

Cell share_of(const Spread& spread, uint64_t time, double all_time) {
  return spread.has_no_thread ? Cell() : percentage(static_cast<double>(time), all_time);
}

// The region's name, with --by the value, and its type's name.
std::vector<Cell> names_of(const TableInput& input, uint32_t region) {
  model::Region known = input.totals.regions.key(region);
  std::vector<Cell> names{kOtherName, Cell()};
  if (input.split != nullptr) {
    const RegionSplit::Row& row = input.split->rows[known.id];
    known = row.region;
    names.insert(names.begin() + 1, row.value);
  }
  if (known.category != nullptr) {
    names.front() = known.name();
    names.back() = known.category->name;
  }
  return names;
}

void add_key_column(const RegionSplit& split, Table& table) {
  const bool is_taken = std::ranges::count(table.columns, split.key, &Column::name) > 0;
  const bool has_text = std::ranges::any_of(
      split.rows, [](const RegionSplit::Row& row) { return std::holds_alternative<std::string>(row.value); });
  table.columns.insert(table.columns.begin() + 1,
                       {(is_taken ? "attribute_" : "") + split.key,
                        has_text ? Unit::kText : Unit::kIdentifier, Style::kAttribute});
  table.title = "Regions for each " + split.key + ", by exclusive time";
  if (split.has_other_values) {
    table.notes.push_back(
        "The " + std::to_string(RegionSplit::kMostRows) +
        " pairs of region and value with the most inclusive time have rows. A region's other "
        "values are together in " +
        kOtherName + ".");
  }
}

Cell percentile_of(const model::RegionTotals& region, unsigned percent) {
  const std::optional<uint64_t> duration = region.percentile(percent);
  return duration ? Cell(*duration) : Cell();
}

}  // namespace

Table region_table(const TableInput& input, size_t most_rows, bool (*is_wanted)(const model::Category&)) {
  Table table{"regions",
              "Regions, by exclusive time",
              {{"region"},
               {"type"},
               {"calls", Unit::kCount},
               {"inclusive_ns", Unit::kNanoseconds},
               {"exclusive_ns", Unit::kNanoseconds},
               {"share_percent", Unit::kPercent},
               {"min_ns", Unit::kNanoseconds},
               {"mean_ns", Unit::kNanoseconds},
               {"p50_ns", Unit::kNanoseconds},
               {"p90_ns", Unit::kNanoseconds},
               {"p99_ns", Unit::kNanoseconds},
               {"max_ns", Unit::kNanoseconds},
               {"threads", Unit::kCount},
               {"imbalance_percent", Unit::kPercent},
               {"cpu_ns", Unit::kNanoseconds}}};
  if (input.split != nullptr) add_key_column(*input.split, table);
  const auto& regions = input.totals.regions;
  std::vector<uint32_t> order = heaviest_first(
      regions, [&](uint32_t index) { return std::pair(regions[index].exclusive, regions[index].inclusive); });
  std::erase_if(order,
                [&](uint32_t index) { return index != kOther && !is_wanted(*regions.key(index).category); });
  const double all_time = time_of_all_threads(input);
  if (order.size() > most_rows) {
    table.title += ": the first " + std::to_string(most_rows) + " of " + std::to_string(order.size());
    order.resize(most_rows);
  }
  const std::vector<Spread> spreads = spreads_of(input);
  uint64_t unmeasured_calls = 0;
  bool has_spans = false;
  for (const uint32_t index : order) {
    const model::RegionTotals& region = regions[index];
    unmeasured_calls += region.unmeasured_calls;
    if (table.rows.size() == input.wanted_rows) {
      ++table.unmade_rows;
      continue;
    }
    const Spread& spread = spreads[index];
    has_spans = has_spans || spread.has_spans;
    const double mean =
        static_cast<double>(region.inclusive) / static_cast<double>(std::max<uint64_t>(spread.threads, 1));
    const bool knows_threads = region.knows_its_threads && !spread.has_shared_row && !spread.has_no_thread;
    const bool has_imbalance = knows_threads && spread.threads > 1 && input.header.complete_from == 0;
    std::vector<Cell>& row = table.rows.emplace_back(names_of(input, index));
    const auto if_measured = [&](uint64_t duration) {
      return region.calls.count > 0 ? Cell(duration) : Cell();
    };
    row.insert(row.end(),
               {region.calls.count + region.unmeasured_calls, region.inclusive, region.exclusive,
                share_of(spread, region.exclusive, all_time), if_measured(region.calls.min),
                if_measured(region.calls.mean()), percentile_of(region, 50), percentile_of(region, 90),
                percentile_of(region, 99), if_measured(region.calls.max),
                knows_threads ? Cell(spread.threads) : Cell(),
                has_imbalance ? percentage(static_cast<double>(spread.most) - mean, mean) : Cell(),
                cpu_time_within({region.inclusive, region.on_cpu, region.off_cpu}, region.inclusive)});
  }
  if (table.rows.empty()) table.notes.emplace_back(kNoRegions);
  if (has_spans)
    table.notes.emplace_back("A span runs on no thread, so its region has no share and no CPU time here.");
  if (input.header.complete_from > 0 && !table.rows.empty())
    table.notes.emplace_back("The processes have kept different stretches, so regions have no imbalance.");
  note_overflow(regions, "regions", table);
  note_of("The times of a call leave out ", unmeasured_calls, "call",
          " whose beginning or end the trace lacks, or cannot tell from another's.", table);
  if (input.totals.thread_regions.has_overflowed()) {
    table.notes.push_back(
        "There are over " + std::to_string(input.totals.thread_regions.limit()) +
        " pairs of thread and region. Rows with no count of threads count recursion twice.");
  }

  return table;
}

Table region_table(const TableInput& input) {
  return region_table(input, SIZE_MAX, [](const model::Category&) { return true; });
}

Table tree_table(const TableInput& input) {
  Table table{.name = "tree",
              .title = "Call tree",
              .columns = {{"region"},
                          {"type"},
                          {"depth", Unit::kCount},
                          {"calls", Unit::kCount},
                          {"inclusive_ns", Unit::kNanoseconds},
                          {"exclusive_ns", Unit::kNanoseconds},
                          {"share_percent", Unit::kPercent}},
              .depth_column = 2};
  const auto& paths = input.totals.paths;
  // A parent comes before its children, and the last place stands for the root.
  const uint32_t root = paths.end();
  const auto parent_of = [&](uint32_t path) {
    return path == kOther ? root : std::min(paths.key(path).first, root);
  };
  std::vector<uint64_t> inclusive(root + 1);
  std::vector<uint64_t> calls_under(root + 1);
  for (uint32_t path = root; path-- > 0;) {
    add_to(inclusive[path], paths[path].exclusive);
    add_to(inclusive[parent_of(path)], inclusive[path]);
    calls_under[parent_of(path)] += calls_under[path] += paths[path].calls;
  }
  std::vector<std::vector<uint32_t>> children(root + 1);
  size_t listed = 0;
  uint64_t least = 0;  // a lighter path is not among the wanted rows, and nor is any under it
  for (const uint32_t path : heaviest_first(paths, [&](uint32_t index) { return inclusive[index]; })) {
    // Regions that end together may leave in any order, through paths that last no time.
    if (inclusive[path] == 0 && calls_under[path] == 0) continue;
    if (++listed == input.wanted_rows) least = inclusive[path];
    if (inclusive[path] >= least) {
      children[parent_of(path)].push_back(path);
    } else {
      ++table.unmade_rows;
    }
  }
  std::vector<std::pair<uint32_t, uint64_t>> pending;  // with their depths
  const auto descend = [&](uint32_t path, uint64_t depth) {
    for (size_t child = children[path].size(); child-- > 0;)
      pending.emplace_back(children[path][child], depth);
  };
  const double all_time = time_of_all_threads(input);
  const std::vector<Spread> spreads = spreads_of(input);
  bool is_at_the_limit = false;
  for (descend(root, 0); !pending.empty();) {
    const auto [path, depth] = pending.back();
    pending.pop_back();
    std::vector<Cell>& row = table.rows.emplace_back(names_of(input, paths.key(path).second));
    row.insert(row.end(), {depth, paths[path].calls, inclusive[path], paths[path].exclusive,
                           share_of(spreads[paths.key(path).second], inclusive[path], all_time)});
    table.weights.push_back(inclusive[path]);
    is_at_the_limit = is_at_the_limit || depth + 1 == RegionCollector::kDeepestPath;
    descend(path, depth + 1);
  }
  if (table.rows.empty()) table.notes.emplace_back(kNoRegions);
  if (is_at_the_limit) {
    table.notes.push_back("The tree has " + std::to_string(RegionCollector::kDeepestPath) +
                          " levels. Deeper time is exclusive time of the last.");
  }
  note_overflow(paths, "paths", table);
  note_overflow(input.totals.regions, "regions", table);

  return table;
}

}  // namespace extrae::report
