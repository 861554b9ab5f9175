// Every type's values, or its statistics.
#include <cmath>
#include <map>

#include "offline/analyse/tables/tables.h"
#include "offline/analyse/totals/known_types.h"

namespace extrae::report {
namespace {

const model::EventType& known_type(const Material& material, uint32_t number) {
  static const model::EventType unknown;
  const auto found = material.header.types.find(number);
  return found != material.header.types.end() ? found->second : unknown;
}

// As the .pcf has it.
std::string name_with_unit(const Material& material, uint32_t number) {
  const std::string& unit = known_type(material, number).unit;
  return material.presentation.type_name(number) + (unit.empty() ? "" : " (" + unit + ")");
}

// The least, the mean, the most and the sum.
void add_statistics(const model::EventType& known, const TypeTotals& type, std::vector<Cell>& row) {
  const auto count = static_cast<double>(type.count);
  const auto add_real = [&](double value) {
    Cell& cell = row.emplace_back();
    if (std::isfinite(value)) cell = value;
  };
  if (known.is_real) {
    for (const double value : {type.reals.min, type.reals.sum / count, type.reals.max, type.reals.sum})
      add_real(value);
    return;
  }
  const double divisor = std::pow(10.0, known.decimals);
  const auto add_integer = [&](WideInteger value) {
    if (known.decimals == 0 && value == static_cast<int64_t>(value)) {
      row.emplace_back(static_cast<int64_t>(value));
    } else {
      add_real(static_cast<double>(value) / divisor);
    }
  };
  add_integer(type.integers.min);
  add_real(static_cast<double>(type.integers.sum) / divisor / count);
  add_integer(type.integers.max);
  add_integer(type.integers.sum);
}

bool is_counter(const Material& material, uint32_t number) {
  return material.presentation.shape_of(number) == analysis::Shape::kCounter;
}

// The program's own come first, and the tracer's bookkeeping last.
std::vector<uint32_t> types_in_order(const Material& material) {
  const auto& types = material.totals.types;
  std::vector<uint32_t> order = heaviest_first(types, [&](uint32_t index) {
    const auto number = static_cast<uint32_t>(types.key(index));
    return std::tuple(!is_bookkeeping(material.header, number), !is_reserved(number), -int64_t{number});
  });
  std::erase(order, kOther);
  return order;
}

}  // namespace

Table event_table(const Material& material) {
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
  const auto& types = material.totals.types;
  const auto& values = material.totals.values;
  const auto add_row = [&](std::vector<Cell> row) {
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  };
  std::map<uint32_t, std::vector<uint32_t>> values_by_type;
  const auto weight = [&](uint32_t index) { return std::pair(values[index].time, values[index].count); };
  for (const uint32_t index : heaviest_first(values, weight)) {
    if (index != kOther) values_by_type[values.key(index).type].push_back(index);
  }
  for (const uint32_t type : types_in_order(material)) {
    const auto number = static_cast<uint32_t>(types.key(type));
    const model::EventType& known = known_type(material, number);
    const std::string name = name_with_unit(material, number);
    if (is_counter(material, number)) {
      std::vector<Cell> row{uint64_t{number}, Cell(), Cell(), types[type].count, Cell(), name};
      add_statistics(known, types[type], row);
      add_row(std::move(row));
    }
    if (!types[type].lists_values) continue;
    const bool lasts = material.presentation.shape_of(number) != analysis::Shape::kInstant;
    for (const uint32_t index : values_by_type[number]) {
      const int64_t value = values.key(index).value;
      const auto label = known.values.find(value);
      add_row({uint64_t{number}, value, label != known.values.end() ? Cell(label->second) : Cell(),
               values[index].count, lasts ? Cell(values[index].time) : Cell(), name});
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

Table counter_table(const Material& material) {
  Table table{"counters",
              "Counters",
              {{"counter"},
               {"count", Unit::kCount},
               {"min", Unit::kNumber},
               {"mean", Unit::kNumber},
               {"max", Unit::kNumber},
               {"sum", Unit::kNumber}}};
  for (const uint32_t type : types_in_order(material)) {
    const auto number = static_cast<uint32_t>(material.totals.types.key(type));
    if (!is_counter(material, number) || (is_reserved(number) && !format::is_hardware_counter_type(number)))
      continue;
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {name_with_unit(material, number), material.totals.types[type].count};
    add_statistics(known_type(material, number), material.totals.types[type], row);
  }
  return table;
}

}  // namespace extrae::report
