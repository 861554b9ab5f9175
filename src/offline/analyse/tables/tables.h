// The tables that are made from totals, and what their makers share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/analyse/totals/needs.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::report {

struct Material {
  model::Trace& trace;
  const model::Header& header;
  const Totals& totals;
  io::Findings& findings;
};

Table summary_table(const Material& material);
Table region_table(const Material& material);
Table tree_table(const Material& material);

Table task_pair_table(const Material& material);
Table thread_pair_table(const Material& material);
Table site_table(const Material& material);
Table operation_table(const Material& material);
Table efficiency_table(const Material& material);
Table state_table(const Material& material);
Table process_table(const Material& material);

// For the summary. The first two give their most important rows, and a note if there are more.
Table region_table(const Material& material, size_t most_rows, bool (*is_wanted)(const model::Category&));
Table task_pair_table(const Material& material, size_t most_rows);
Table counter_table(const Material& material);

inline constexpr const char* kOtherName = "(other)";

// The indexes of a ledger, heaviest first. kOther is among them if it is in use.
template <typename Key, typename Value, typename Weight>
std::vector<uint32_t> heaviest_first(const Ledger<Key, Value>& ledger, Weight weight) {
  std::vector<uint32_t> indexes;
  for (uint32_t index = ledger.has_overflowed() ? kOther : 1; index < ledger.end(); ++index)
    indexes.push_back(index);
  std::ranges::stable_sort(indexes, std::greater(), weight);
  return indexes;
}

template <typename Key, typename Value>
void note_overflow(const Ledger<Key, Value>& ledger, const std::string& keys, Table& table) {
  if (ledger.has_overflowed() && ledger.end() <= ledger.limit()) {
    table.notes.push_back("The " + keys + " that the profile could not keep apart are together in " +
                          kOtherName + ".");
  } else if (ledger.has_overflowed()) {
    table.notes.push_back("The " + keys + " after the first " + std::to_string(ledger.limit()) +
                          " are together in " + kOtherName + ".");
  }
}

// Empty if the whole is 0.
Cell percentage(double part, double whole);

// The least, the mean, the most and the sum.
void add_statistics(const model::MetricTotals& sums, bool is_real, uint32_t decimals, std::vector<Cell>& row);

// Of the integers of all metrics with that meaning.
uint64_t sum_of_metrics(const Totals& totals, model::Metric::Meaning meaning);

}  // namespace extrae::report
