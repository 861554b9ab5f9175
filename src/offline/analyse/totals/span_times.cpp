#include "offline/analyse/totals/span_times.h"

#include <algorithm>
#include <utility>

namespace extrae::report {

void SpanTimes::pass_time(uint64_t time) {
  constexpr size_t kMostGaps = 64;
  if (time <= since_) return;
  const uint64_t begin = std::exchange(since_, time);
  if (!open_.empty()) return;
  if (workers_ > 0) {
    own_ += time - begin;
    return;
  }
  without_work_ += time - begin;
  if (gaps_.size() == kMostGaps) gaps_.erase(gaps_.begin());
  gaps_.push_back({begin, time});
}

void SpanTimes::begin_work(uint64_t time) {
  pass_time(time);
  ++workers_;
}

void SpanTimes::end_work(uint64_t time) {
  pass_time(time);
  --workers_;
}

void SpanTimes::begin_callee(const model::Slice& callee, uint64_t time) {
  pass_time(time);
  auto open = std::ranges::find(open_, callee.region, &OpenRegion::region);
  if (open == open_.end()) open = open_.insert(open, {callee.region, time, {}});
  open->calls[callee.number] = &callee;
}

void SpanTimes::end_callee(const model::Slice& callee, uint64_t time, Visit visit) {
  pass_time(time);
  const auto open = std::ranges::find(open_, callee.region, &OpenRegion::region);
  callees_.add(callee.region, time - std::exchange(open->since, time), std::move(visit));
  open->calls.erase(callee.number);
  if (open->calls.empty()) open_.erase(open);
}

void SpanTimes::add_queued(uint64_t since) {
  while (!gaps_.empty() && gaps_.back().end > since) {
    Gap& gap = gaps_.back();
    const uint64_t time = gap.end - std::max(gap.begin, since);
    queued_ += time;
    without_work_ -= time;
    gap.end -= time;
    if (gap.end == gap.begin) gaps_.pop_back();
  }
}

std::vector<const model::Slice*> SpanTimes::open_callees() const {
  std::vector<const model::Slice*> all;
  for (const OpenRegion& open : open_) {
    for (const auto& [number, call] : open.calls) all.push_back(call);
  }
  return all;
}

model::Cause SpanTimes::cause(uint64_t time) {
  using Kind = model::Cause::Kind;
  pass_time(time);
  model::Cause rival{Kind::kOwnTime, own_, slice_};
  if (queued_ > rival.time) rival = {Kind::kQueued, queued_, slice_};
  if (without_work_ > rival.time) rival = {Kind::kNoWork, without_work_, slice_};
  return callees_.cause_beside(rival);
}

}  // namespace extrae::report
