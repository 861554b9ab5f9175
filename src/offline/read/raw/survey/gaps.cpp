#include "offline/read/raw/survey/gaps.h"

#include <algorithm>

namespace extrae::raw {

void Gaps::add(uint64_t begin, uint64_t end) {
  for (auto gap = begins_.lower_bound(begin); gap != begins_.end() && gap->second <= end;
       gap = begins_.erase(gap)) {
    begin = std::min(begin, gap->second);
    end = std::max(end, gap->first);
  }
  begins_[end] = begin;
}

void Gaps::add(const Gaps& more) {
  for (const auto& [end, begin] : more.begins_) add(begin, end);
}

std::optional<uint64_t> Gaps::first_between(uint64_t begin, uint64_t end) const {
  const auto gap = begins_.upper_bound(begin);
  if (gap == begins_.end() || gap->second >= end) return std::nullopt;
  return std::max(begin, gap->second);
}

}  // namespace extrae::raw
