// The makers of tables, and what they share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/analyse/totals/collect.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::report {

struct RegionSplit;

// With --from or --to, the first three are of the cut trace, whose time 0 is `window.from`. A table that must
// know what came before or after takes the whole. Every moment in a table is a time of the whole.
struct TableInput {
  model::Trace& trace;
  const model::Header& header;
  const Totals& totals;
  io::Findings& findings;
  size_t wanted_rows = SIZE_MAX;
  model::Window window{};
  model::Trace& whole = trace;
  const Totals& whole_totals = totals;  // only for a table that asks for them in report.cpp
  bool has_plain_numbers = false;
  const RegionSplit* split = nullptr;  // with --by
};

Table summary_table(const TableInput& input);
Table region_table(const TableInput& input);
Table slowest_table(const TableInput& input);
Table tree_table(const TableInput& input);
Table sample_table(const TableInput& input);
Table event_table(const TableInput& input);
Table task_pair_table(const TableInput& input);
Table thread_pair_table(const TableInput& input);
Table site_table(const TableInput& input);
Table lock_table(const TableInput& input);
Table operation_table(const TableInput& input);
Table efficiency_table(const TableInput& input);
Table state_table(const TableInput& input);
Table process_table(const TableInput& input);

// For the summary. The first two give their most important rows, and a note if there are more.
Table region_table(const TableInput& input, size_t most_rows, bool (*is_wanted)(const model::Category&));
Table task_pair_table(const TableInput& input, size_t most_rows);
Table counter_table(const TableInput& input);
// The slowest calls that stand out from their regions' others.
Table outlier_table(const TableInput& input, size_t most_rows);

inline constexpr const char* kOtherName = "(other)";
inline constexpr const char* kNoRegions =
    "The trace has no regions. A type whose values have no labels needs --slices or --nested.";

// The indexes of a map, heaviest first. kOther is among them if it is in use.
template <typename Key, typename Value, typename Weight>
std::vector<uint32_t> heaviest_first(const BoundedMap<Key, Value>& map, Weight weight) {
  std::vector<uint32_t> indexes;
  for (uint32_t index = map.has_overflowed() ? kOther : 1; index < map.end(); ++index)
    indexes.push_back(index);
  std::ranges::stable_sort(indexes, std::greater(), weight);
  return indexes;
}

template <typename Key, typename Value>
void note_overflow(const BoundedMap<Key, Value>& map, const std::string& keys, Table& table) {
  if (map.has_overflowed() && map.end() <= map.limit()) {
    table.notes.push_back("The " + keys + " that the profile could not keep apart are together in " +
                          kOtherName + ".");
  } else if (map.has_overflowed()) {
    table.notes.push_back("The " + keys + " after the first " + std::to_string(map.limit()) +
                          " are together in " + kOtherName + ".");
  }
}

// As io::Findings::note_of.
inline void note_of(const char* before, uint64_t count, const char* noun, const char* after, Table& table) {
  if (count > 0) table.notes.push_back(before + io::counted(count, noun) + after);
}

// Empty if the whole is 0.
inline Cell percentage(double part, double whole) { return whole > 0 ? Cell(100 * (part / whole)) : Cell(); }

// The middle of what the readings allow, if that is within 5% of `whole` either way.
inline Cell cpu_time_within(const model::CpuBounds& cpu, uint64_t whole) {
  const uint64_t on_cpu = std::min(cpu.on_cpu, cpu.time);
  const uint64_t unknown = cpu.time - on_cpu - std::min(cpu.off_cpu, cpu.time - on_cpu);
  return cpu.time > 0 && unknown <= whole / 10 ? Cell(on_cpu + unknown / 2) : Cell();
}

// The least, the mean, the most and the sum.
void add_statistics(const model::MetricTotals& sums, bool is_real, uint32_t decimals, std::vector<Cell>& row);

// Of the integers of all metrics with that meaning.
uint64_t sum_of_metrics(const Totals& totals, model::Metric::Meaning meaning);

}  // namespace extrae::report
