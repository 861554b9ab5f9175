#include "offline/read/raw/cut/open_records.h"

#include <algorithm>
#include <utility>

namespace extrae::raw {

void OpenRecord::describe(Detail detail) {
  // More than a program can give, with each key in each kind of value. It bounds the search.
  constexpr size_t kMostDetails = size_t{4} * format::kMostKeys;
  const auto earlier = std::ranges::find(details, detail.key, &Detail::key);
  if (earlier != details.end()) {
    *earlier = std::move(detail);
  } else if (details.size() < kMostDetails) {
    details.push_back(std::move(detail));
  }
}

void OpenRecord::move_to(std::vector<SavedRecord>& records) {
  records.push_back(std::move(begin));
  for (Detail& detail : details) records.push_back(std::move(detail.record));
}

void OpenRecords::leave(uint32_t region, uint32_t call) {
  const auto pop = [this](const OpenRegion& /*open*/) { calls_.pop_back(); };
  RegionRepairs unreported;
  stack_.leave(region, call, unreported, pop, pop);
}

OpenRecord* OpenRecords::innermost_with_attributes(const ValueKinds& kinds) {
  for (size_t index = calls_.size(); index-- > 0;) {
    if (kinds.takes_attributes(regions()[index].region))
      return regions()[index].call != 0 ? &calls_[index] : nullptr;
  }
  return nullptr;
}

OpenRecord* OpenRecords::find_call(uint32_t region, uint32_t call) {
  const OpenRegion* found = stack_.find_call(region, call).call;
  return found != nullptr ? &calls_[found - regions().data()] : nullptr;
}

}  // namespace extrae::raw
