#include "offline/analyse/recent/recent_calls.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace extrae::report {
namespace {

constexpr uint64_t kFirstSteps = 10;
// Shorter steps than this part of the length are joined.
constexpr uint64_t kMostSteps = 16;

void add_totals(model::RegionTotals& region, const model::RegionTotals& more) {
  region.calls.add(more.calls);
  region.histogram.add(more.histogram);
  model::add_to(region.inclusive, more.inclusive);
}

void append(RecentCalls::Step& step, const RecentCalls::Step& next) {
  step.to = next.to;
  step.lacks_calls = step.lacks_calls || next.lacks_calls;
  for (uint32_t index = 1; index < next.regions.end(); ++index)
    add_totals(step.regions.of(next.regions.key(index)), next.regions[index]);
}

}  // namespace

RecentCalls::RecentCalls(uint64_t length, uint64_t now) : length_(std::min(length, now)) {
  const uint64_t width = length_ / kFirstSteps;
  for (uint64_t left = kFirstSteps; left > 0; --left)
    steps_.push_back({now - left * width, now - (left - 1) * width});
  steps_.push_back({now, UINT64_MAX});
}

void RecentCalls::end_stretch_at(uint64_t now) {
  if (steps_.size() >= 3) {
    const auto earlier = steps_.end() - 3;
    if (earlier->to - earlier->from < length_ / kMostSteps) {
      append(earlier[0], earlier[1]);
      steps_.erase(earlier + 1);
    }
  }
  now = steps_.back().to = std::max(now, steps_.back().from);
  steps_.push_back({now, UINT64_MAX});
  // The stretch begins with the step that makes it nearest to its length.
  while (steps_.size() > 2 && now - std::midpoint(steps_[0].from, steps_[0].to) > length_) steps_.pop_front();
}

void RecentCalls::begin_no_sooner_than(uint64_t time) {
  while (steps_.size() > 1 && steps_.front().from < time) steps_.pop_front();
}

void RecentCalls::add_call(uint64_t region, const Call& call) {
  uint64_t end = call.begin;
  model::add_to(end, call.duration);
  for (Step& step : steps_ | std::views::reverse) {
    if (end < step.from) continue;
    model::RegionTotals& totals = step.regions.of(region);
    if (call.has_ended && end < step.to) {
      totals.calls.add(call.duration);
      totals.histogram.add_bucket(format::bucket_of(call.duration), 1, 1);
    }
    if (call.is_recursive) return;
    model::add_to(totals.inclusive, std::min(end, step.to) - std::max(call.begin, step.from));
    if (call.begin >= step.from) return;
  }
}

void RecentCalls::add_to_last_step(uint64_t region, const model::RegionTotals& more) {
  if (steps_.size() > 1) add_totals(steps_.end()[-2].regions.of(region), more);
}

void RecentCalls::mark_lack(uint64_t from, uint64_t to) {
  for (Step& step : steps_) step.lacks_calls = step.lacks_calls || (step.to > from && step.from < to);
}

RecentCalls::Step RecentCalls::sum() const {
  Step all{steps_.front().from, steps_.front().from};
  for (const Step& step : steps_ | std::views::take(steps_.size() - 1)) append(all, step);
  return all;
}

}  // namespace extrae::report
