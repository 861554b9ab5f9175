// The table of classic events: what a .prv of the trace has, by type and value.
#include <utility>

#include "offline/analyse/tables/tables.h"
#include "offline/classic/encoder.h"
#include "offline/classic/reserved.h"

namespace extrae::report {
namespace {

using classic::Shape;

class ValueCounter final : public classic::Sink {
 public:
  ValueCounter(const classic::Types& types, const model::Window& window, model::EventTotals& totals)
      : types_(types), window_(window), totals_(totals) {}

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    if (window_.is_over_at(time)) return;
    bool follows_beginning = false;
    for (const classic::Event& event : events) {
      const uint32_t index = totals_.types.index_of(event.type);
      if (index == uses_.size()) describe(event.type, totals_.types[index]);
      Use& use = uses_[index];
      model::EventTotals::OfType& type = totals_.types[index];
      if (use.is_key) continue;
      if (type.lists_values) add_value(location.thread, time, event, index);
      if (time < window_.from) continue;
      ++type.count;
      if (!use.describes) follows_beginning = event.value != 0;
      if (use.describes && use.shape == Shape::kCounter && event.value == 0 && !follows_beginning) {
        ++use.ends;
      } else if (use.is_real) {
        type.reals.add(classic::real_value(event.value));
      } else {
        type.integers.add(event.value);
      }
    }
  }

  void finish(uint64_t time) {
    for (uint32_t index = 1; index < rows_.end(); ++index) pass_time(rows_[index], time);
    for (uint32_t index = 1; index < uses_.size(); ++index) {
      model::EventTotals::OfType& type = totals_.types[index];
      if (type.count == uses_[index].ends && window_.is_whole()) {
        type.integers.add(0);  // a cut left only ends
        type.reals.add(0);
      } else {
        type.count -= uses_[index].ends;
      }
    }
  }

 private:
  struct Use {
    Shape shape = Shape::kCounter;
    bool is_real = false;
    bool describes = false;
    bool is_key = false;  // its events repeat an outer call's value where an inner one ends
    uint64_t ends = 0;    // the 0 that comes with the end of a slice is no figure of it
    uint32_t distinct_values = 0;
  };

  // One type on one thread.
  struct Row {
    std::vector<uint32_t> values;
    uint64_t since = 0;
  };

  void describe(uint32_t number, model::EventTotals::OfType& type) {
    const Shape shape = types_.shape_of(number);
    uses_.push_back({shape, types_[number].is_real, classic::attribute_rule(number, types_).lasts,
                     types_[number].is_key});
    type.lists_values = shape != Shape::kCounter || !types_.is_described(number);
  }

  void pass_time(Row& row, uint64_t time) {
    if (!row.values.empty()) add_to(totals_.values[row.values.back()].time, window_.overlap(row.since, time));
    row.since = time;
  }

  void add_value(uint32_t thread, uint64_t time, classic::Event event, uint32_t type) {
    Use& use = uses_[type];
    uint32_t index = kOther;
    if (event.value != 0 || use.shape == Shape::kInstant) {
      const uint32_t first_new = totals_.values.end();
      index = totals_.values.index_of({event.type, event.value});
      const bool is_new = index == first_new;
      totals_.values[index].count += window_.holds(time) ? 1 : 0;
      if (is_new && use.shape == Shape::kCounter &&
          ++use.distinct_values > model::EventTotals::kMostUndescribedValues)
        totals_.types[type].lists_values = false;
    }
    const uint32_t row_index = use.shape == Shape::kInstant ? kOther : rows_.index_of({thread, event.type});
    if (row_index == kOther) return;
    Row& row = rows_[row_index];
    pass_time(row, time);
    if (!row.values.empty() && (event.value == 0 || use.shape != Shape::kNested)) row.values.pop_back();
    if (event.value != 0) row.values.push_back(index);
  }

  const classic::Types& types_;
  model::Window window_;
  model::EventTotals& totals_;
  std::vector<Use> uses_ = std::vector<Use>(1);  // as the totals' types
  BoundedMap<IndexPair, Row> rows_{SIZE_MAX};
};

// How often each value of a type came, and how long it was the type's latest or, if it nests, its innermost.
// Those are Paraver's "Last Evt Val" and "Stacked Val". Other types play no part.
model::EventTotals count_events(classic::Trace& trace, const model::Window& window) {
  model::EventTotals totals;
  ValueCounter counter(trace.types(), window, totals);
  trace.replay(counter);
  counter.finish(trace.header().duration);
  return totals;
}

std::map<uint64_t, std::vector<uint32_t>> heaviest_values_by_type(const model::EventTotals& totals) {
  const auto& values = totals.values;
  std::map<uint64_t, std::vector<uint32_t>> indexes;
  const auto weight = [&](uint32_t index) { return std::pair(values[index].time, values[index].count); };
  for (const uint32_t index : heaviest_first(values, weight)) {
    if (index != kOther && (values[index].count > 0 || values[index].time > 0))
      indexes[values.key(index).type].push_back(index);
  }
  return indexes;
}

Cell label_of(const classic::Types& known, classic::Event event) {
  const auto& labels = known[event.type].values;
  const auto given = labels.find(event.value);
  const std::optional<std::string> label = given != labels.end() ? given->second : known.text_of(event);
  return label ? Cell(*label) : Cell();
}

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
  std::map<uint64_t, std::vector<uint32_t>> values_by_type = heaviest_values_by_type(totals);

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
    if (shape == classic::Shape::kCounter && types[type].count > 0) {
      std::vector<Cell> row{uint64_t{number}, Cell(), Cell(), types[type].count, Cell(), name};
      add_statistics(types[type], facts.is_real, facts.decimals, row);
      add_row(std::move(row));
    }
    if (!types[type].lists_values) continue;
    for (const uint32_t index : values_by_type[number]) {
      const int64_t value = values.key(index).value;
      add_row({uint64_t{number}, value, label_of(known, {number, value}), values[index].count,
               shape != classic::Shape::kInstant ? Cell(values[index].time) : Cell(), name});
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
  const std::shared_ptr<classic::Trace> events = classic::events_of(input.whole);
  if (input.header.is_profile)
    return table_of_events(events->types(), input.totals.events, input.wanted_rows);
  return table_of_events(events->types(), count_events(*events, input.window), input.wanted_rows);
}

}  // namespace extrae::report
