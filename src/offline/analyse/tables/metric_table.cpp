// The statistics of metrics.
#include <cmath>

#include "offline/analyse/tables/tables.h"

namespace extrae::report {

void add_statistics(const model::MetricTotals& sums, bool is_real, uint32_t decimals,
                    std::vector<Cell>& row) {
  const auto count = static_cast<double>(sums.count);
  const auto add_real = [&](double value) {
    Cell& cell = row.emplace_back();
    if (std::isfinite(value)) cell = value;
  };
  if (is_real) {
    for (const double value : {sums.reals.min, sums.reals.sum / count, sums.reals.max, sums.reals.sum})
      add_real(value);
    return;
  }
  const double divisor = std::pow(10.0, decimals);
  const auto add_integer = [&](model::WideInteger value) {
    if (decimals == 0 && value == static_cast<int64_t>(value)) {
      row.emplace_back(static_cast<int64_t>(value));
    } else {
      add_real(static_cast<double>(value) / divisor);
    }
  };
  add_integer(sums.integers.min);
  add_real(static_cast<double>(sums.integers.sum) / divisor / count);
  add_integer(sums.integers.max);
  add_integer(sums.integers.sum);
}

uint64_t sum_of_metrics(const Totals& totals, model::Metric::Meaning meaning) {
  uint64_t sum = 0;
  for (uint32_t index = 1; index < totals.metrics.end(); ++index) {
    if (totals.metrics.key(index)->meaning == meaning)
      add_to(sum, static_cast<uint64_t>(totals.metrics[index].integers.sum));
  }
  return sum;
}

Table counter_table(const TableInput& input) {
  Table table{"counters",
              "Counters",
              {{"counter"},
               {"count", Unit::kCount},
               {"min", Unit::kNumber},
               {"mean", Unit::kNumber},
               {"max", Unit::kNumber},
               {"sum", Unit::kNumber}}};
  const auto& metrics = input.totals.metrics;
  const auto own_first = [&](uint32_t index) {
    const model::Metric* metric = metrics.key(index);
    return index == kOther ? std::pair(false, 0U)
                           : std::pair(metric->origin == model::Origin::kProgram, ~metric->id);
  };
  for (const uint32_t index : heaviest_first(metrics, own_first)) {
    if (index == kOther) continue;
    const model::Metric& metric = *metrics.key(index);
    if (metric.origin != model::Origin::kProgram &&
        metric.meaning != model::Metric::Meaning::kHardwareCounter)
      continue;
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {metric.name_with_unit(), metrics[index].count};
    add_statistics(metrics[index], metric.value_type == model::ValueType::kReal, metric.decimals, row);
  }
  return table;
}

}  // namespace extrae::report
