#include "offline/analyse/totals/collective_matcher.h"

namespace extrae::report {

void CollectiveMatcher::add(model::Region call, const Group& group, const Part& part) {
  Series& series = series_[{&group, call.category->id, call.id}];
  series.call = call;
  series.group = &group;
  const uint64_t number = series.calls[part.task]++;
  if (number < series.counted) return;
  if (number - series.counted == series.waiting.size()) {
    series.waiting.emplace_back();
    ++waiting_;
  }
  Collective& collective = series.waiting[number - series.counted];
  ++collective.members;
  collective.is_measured = collective.is_measured && part.is_measured;
  collective.duration = std::max(collective.duration, part.duration);
  add_to(collective.sent, part.sent);
  add_to(collective.received, part.received);
  collective.largest = std::max({collective.largest, part.sent, part.received});
  if (series.waiting.front().members >= group.tasks.size() || waiting_ > kMostWaiting) count_oldest(series);
}

// What one member gives to or gets from one other; a mean where the blocks differ.
uint64_t CollectiveMatcher::block_size(const Series& series, const Collective& collective) {
  switch (series.call.role().pattern) {
    case Pattern::kGather:
    case Pattern::kConcatenate:
    case Pattern::kNeighbours: return collective.sent / collective.members;
    case Pattern::kScatter:
    case Pattern::kReduceScatter: return collective.received / collective.members;
    case Pattern::kAllGather:
    case Pattern::kAllToAll: return collective.received / collective.members / series.group->size;
    default: return collective.largest;
  }
}

void CollectiveMatcher::count_oldest(Series& series) {
  const Collective& collective = series.waiting.front();
  if (collective.is_measured) {
    totals_.operations.of({series.call, series.group->size, block_size(series, collective)})
        .add(collective.duration);
  } else {
    ++totals_.caveats.unmeasured_operations;
  }
  if (collective.members < series.group->size) ++totals_.caveats.partial_collectives;
  series.waiting.pop_front();
  ++series.counted;
  --waiting_;
}

void CollectiveMatcher::finish() {
  for (auto& [key, series] : series_) {
    while (!series.waiting.empty()) count_oldest(series);
  }
}

}  // namespace extrae::report
