#include "offline/analyse/totals/value_collector.h"

namespace extrae::report {

void ValueCollector::pass_time(Lane& lane, uint64_t time) {
  if (!lane.indexes.empty()) add_to(totals_.values[lane.indexes.back()].time, time - lane.since);
  lane.since = time;
}

void ValueCollector::add(uint32_t thread, uint64_t time, model::Event event, uint32_t type,
                         analysis::Shape shape) {
  uint32_t index = kOther;
  if (event.value != 0 || shape == analysis::Shape::kInstant) {
    index = totals_.values.index_of({event.value, event.type});
    if (totals_.values[index].count++ == 0 && shape == analysis::Shape::kCounter) {
      distinct_values_.resize(totals_.types.end());
      if (++distinct_values_[type] > kMostUndescribedValues) totals_.types[type].lists_values = false;
    }
  }
  if (shape == analysis::Shape::kInstant) return;
  const uint32_t lane_index = lanes_.index_of({thread, event.type});
  if (lane_index == kOther) {
    totals_.caveats.slices_left_out += event.value != 0 ? 1 : 0;
    return;
  }
  Lane& lane = lanes_[lane_index];
  pass_time(lane, time);
  lane.slices.apply(
      shape == analysis::Shape::kNested ? shape : analysis::Shape::kSlices, event.value, repairs_,
      [&](int64_t) { lane.indexes.pop_back(); }, [&](int64_t) { lane.indexes.push_back(index); });
}

void ValueCollector::finish(uint64_t time) {
  for (uint32_t index = 0; index < lanes_.end(); ++index) pass_time(lanes_[index], time);
}

}  // namespace extrae::report
