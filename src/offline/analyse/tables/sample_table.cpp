// Where the samples fell, by function.
#include <fmt/format.h>

#include <utility>

#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

void add_sample_notes(const TableInput& input, Table& table) {
  const model::SampleTotals& samples = input.totals.samples;
  if (samples.count == 0) {
    table.notes.emplace_back("The trace has no samples. Record them with `extrae run --with sampling`.");
  } else if (input.header.is_profile) {
    table.notes.emplace_back("A profile keeps no stacks, so it has no totals.");
  } else if (samples.with_callers == 0) {
    table.notes.emplace_back("The samples have no callers, so there are no totals.");
  } else if (samples.whole_stacks < samples.count) {
    table.notes.push_back(fmt::format(
        "The stacks of {} of {} may be cut short, so the totals of outer functions may be too low.",
        samples.count - samples.whole_stacks, io::counted(samples.count, "sample")));
  }
  if (samples.lacks_some && samples.count > 0) {
    table.notes.emplace_back(
        "A table of the profile was full, so counts may be too low and there are no shares; raise "
        "EXTRAE_PROFILE_ENTRIES.");
  }
  note_overflow(samples.functions, "functions", table);
}

}  // namespace

Table sample_table(const TableInput& input) {
  Table table{"samples",
              "Functions, by their own samples",
              {{"function"},
               {"self_samples", Unit::kCount},
               {"self_percent", Unit::kPercent},
               {"total_samples", Unit::kCount},
               {"total_percent", Unit::kPercent}}};
  const model::SampleTotals& samples = input.totals.samples;
  const auto& functions = samples.functions;
  const std::vector<uint32_t> order = heaviest_first(
      functions, [&](uint32_t index) { return std::pair(functions[index].self, functions[index].total); });
  const auto share = [&](uint64_t count) {
    return percentage(static_cast<double>(count),
                      samples.lacks_some ? 0 : static_cast<double>(samples.count));
  };
  const bool has_totals = samples.with_callers > 0;
  for (const uint32_t index : order) {
    const auto& [self, total] = functions[index];
    table.rows.push_back({index == kOther ? kOtherName : functions.key(index).text(), self, share(self),
                          has_totals ? Cell(total) : Cell(), has_totals ? share(total) : Cell()});
  }
  add_sample_notes(input, table);
  return table;
}

}  // namespace extrae::report
