#include "offline/analyse/events/event_table.h"

#include "offline/classic/encoder.h"
#include "offline/classic/reserved.h"

namespace extrae::report {
namespace {

Table table_of_events(const classic::Types& known, const model::EventTotals& totals, size_t wanted_rows) {
  Table table{"events",
              "Events, by type and value",
              {{"type", Unit::kIdentifier},
               {"value", Unit::kIdentifier},
               {"label"},
               {"count", Unit::kCount},
               {"total_ns", Unit::kNanoseconds},
               {"type_name"},
               {"min", Unit::kNumber},
               {"mean", Unit::kNumber},
               {"max", Unit::kNumber},
               {"sum", Unit::kNumber}}};
  const auto& types = totals.types;
  const auto& values = totals.values;
  const auto add_row = [&](std::vector<Cell> row) {
    if (table.rows.size() == wanted_rows) {
      ++table.unmade_rows;
      return;
    }
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  };
  std::map<uint64_t, std::vector<uint32_t>> values_by_type;
  const auto weight = [&](uint32_t index) { return std::pair(values[index].time, values[index].count); };
  for (const uint32_t index : heaviest_first(values, weight)) {
    if (index != kOther) values_by_type[values.key(index).type].push_back(index);
  }

  const auto own_first = [&](uint32_t index) {
    const auto number = static_cast<uint32_t>(types.key(index));
    return std::pair(-static_cast<int>(classic::origin_of(number)), ~number);
  };
  for (const uint32_t type : heaviest_first(types, own_first)) {
    if (type == kOther) continue;
    const auto number = static_cast<uint32_t>(types.key(type));
    const classic::EventType& facts = known[number];
    const classic::Shape shape = known.shape_of(number);
    const std::string name = known.name_of(number) + (facts.unit.empty() ? "" : " (" + facts.unit + ")");
    if (shape == classic::Shape::kCounter) {
      std::vector<Cell> row{uint64_t{number}, Cell(), Cell(), types[type].count, Cell(), name};
      add_statistics(types[type], facts.is_real, facts.decimals, row);
      add_row(std::move(row));
    }
    if (!types[type].lists_values) continue;
    for (const uint32_t index : values_by_type[number]) {
      const int64_t value = values.key(index).value;
      const auto label = facts.values.find(value);
      add_row({uint64_t{number}, value, label != facts.values.end() ? Cell(label->second) : Cell(),
               values[index].count, shape != classic::Shape::kInstant ? Cell(values[index].time) : Cell(),
               name});
    }
  }

  if (values.has_overflowed())
    add_row({Cell(), Cell(), kOtherName, values[kOther].count, values[kOther].time});
  if (types.has_overflowed()) add_row({Cell(), Cell(), Cell(), types[kOther].count, Cell(), kOtherName});
  if (table.rows.empty()) table.notes.emplace_back("The trace has no events.");
  note_overflow(values, "values", table);
  note_overflow(types, "types", table);
  return table;
}

}  // namespace

Table event_table(const TableInput& input) {
  const std::shared_ptr<classic::Trace> events = classic::events_of(input.trace, input.findings);
  if (input.header.is_profile)
    return table_of_events(events->types(), input.totals.events, input.wanted_rows);
  return table_of_events(events->types(), count_events(*events), input.wanted_rows);
}

}  // namespace extrae::report
