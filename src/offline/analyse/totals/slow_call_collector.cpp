#include "offline/analyse/totals/slow_call_collector.h"

#include <algorithm>

namespace extrae::report {
namespace {

// A workflow's task is no region, and is what there is to say of its process.
bool is_callee(const model::Slice& slice) {
  return slice.category().holds_regions || slice.category().role.action == model::Action::kWorkflowTask;
}

const model::Slice* region_inside(const model::Slice& slice) {
  const model::Slice* inner = slice.inner;
  while (inner != nullptr && !is_callee(*inner)) inner = inner->inner;
  return inner;
}

}  // namespace

SlowCallCollector::SlowCallCollector(const model::Topology& topology, size_t calls_of_region, Totals& totals)
    : calls_of_region_(calls_of_region),
      totals_(totals),
      regions_(calls_of_region > 0 ? totals.regions.limit() + 1 : 0),
      innermost_(calls_of_region > 0 ? topology.threads.size() : 0),
      works_(innermost_.size()),
      spans_(topology, 4096),
      cpu_(innermost_.size()) {}

SlowCallCollector::Links& SlowCallCollector::links_of(const model::Slice& slice) {
  std::unique_ptr<Links>& links = calls_[slice].links;
  if (links == nullptr) links = std::make_unique<Links>();
  return *links;
}

[[gnu::noinline]] void SlowCallCollector::replace_longest(Visit& longest, const Call& call) {
  longest.attributes = nullptr;
  longest.cause = call.callees.cause_beside({});
}

[[gnu::noinline]] void SlowCallCollector::end_unusual(const model::Slice& slice, const model::End& end) {
  Visit visit;
  if (is_callee(slice)) {
    if (has_description(slice)) region_of(slice).has_attributes = true;
    const model::Slice* outer = is_span(slice) ? nullptr : nearest_region(slice.outer);
    const Links* links = calls_[slice].links.get();
    const bool is_kept = slice.category().holds_regions && is_among_slowest(slice, end);
    if (is_kept || outer != nullptr || (links != nullptr && links->callee_of != nullptr))
      visit = visit_of(slice, end.time);
    if (is_kept) keep(slice, end, visit);
    if (outer != nullptr) {
      // One that outlives it goes on as a callee of the outer one, with all its time.
      const model::Slice* inner = region_inside(slice);
      const uint64_t time = std::min(inner != nullptr ? inner->begin : end.time, end.time) - slice.begin;
      calls_[*outer].in_callees += time;
      calls_[*outer].callees.add(slice.region, time, visit);
    }
  }
  if (calls_[slice].links == nullptr) return;
  if (const auto& shared = calls_[slice].links->attributes; shared.use_count() > 1 || is_span(slice))
    shared->attributes = attributes::descriptions_among(slice.attributes);
  end_links(slice, end, std::move(visit));
  calls_[slice].links = nullptr;
}

// They are filled in when it ends.
SlowCallCollector::SharedAttributes SlowCallCollector::attributes_of(const model::Slice& slice) {
  std::shared_ptr<model::CallAttributes>& shared = links_of(slice).attributes;
  if (shared == nullptr)
    shared = std::make_shared<model::CallAttributes>(model::CallAttributes{slice.region, {}});
  return shared;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
Visit SlowCallCollector::visit_of(const model::Slice& slice, uint64_t time, uint32_t depth) {
  constexpr uint32_t kMostDepth = 64;
  Visit visit{time - std::min(time, slice.begin), slice.number};
  // One that is still open may get its first attribute later.
  if (depth > 0 || is_likely_described(slice)) visit.attributes = attributes_of(slice);
  if (depth == kMostDepth) return visit;
  const Call& call = calls_[slice];
  const auto own_time_beside = [&](uint64_t in_callees) {
    return model::Cause{model::Cause::Kind::kOwnTime, visit.length - std::min(visit.length, in_callees),
                        slice.number};
  };
  if (is_span(slice)) {
    visit.cause = cause_of_span(*call.links->span, time, depth);
  } else if (const model::Slice* inner = region_inside(slice)) {
    const Visit open = visit_of(*inner, time, depth + 1);
    Callees callees = call.callees;
    callees.add(inner->region, open.length, open);
    visit.cause = callees.cause_beside(own_time_beside(call.in_callees + open.length));
  } else {
    visit.cause = call.callees.cause_beside(own_time_beside(call.in_callees));
  }
  return visit;
}

// Each list is a heap with the fastest on top.
bool SlowCallCollector::is_among_slowest(const model::Slice& slice, const model::End& end) {
  totals_.slow_calls.resize(totals_.regions.end());
  const model::SlowCalls& calls = totals_.slow_calls[calls_[slice].region];
  const std::vector<model::SlowCall>& kept = end.is_measured ? calls.measured : calls.unmeasured;
  return kept.size() < calls_of_region_ || end.time - slice.begin > kept.front().length;
}

void SlowCallCollector::keep(const model::Slice& slice, const model::End& end, const Visit& visit) {
  model::SlowCall call{slice.region, slice.location.thread, slice.number, slice.begin,
                       visit.length, end.is_measured,       visit.cause,  visit.attributes};
  call.around = attributes_around(slice);
  call.cpu = is_span(slice) ? calls_[slice].links->span->cpu : cpu_.bounds_of(slice, end.time);

  model::SlowCalls& calls = totals_.slow_calls[calls_[slice].region];
  std::vector<model::SlowCall>& kept = end.is_measured ? calls.measured : calls.unmeasured;
  if (kept.size() == calls_of_region_) {
    std::ranges::pop_heap(kept, &model::SlowCall::is_slower_than);
    kept.pop_back();
  }
  kept.push_back(std::move(call));
  std::ranges::push_heap(kept, &model::SlowCall::is_slower_than);
  if (end.is_measured && kept.size() == calls_of_region_ && calls_[slice].region != kOther)
    region_of(slice).least_kept = kept.front().length + 1;
}

std::vector<SlowCallCollector::SharedAttributes> SlowCallCollector::attributes_around(
    const model::Slice& slice) {
  constexpr uint32_t kMostLevels = 256;
  constexpr size_t kMostUnlikely = 16;  // any of them may still get an attribute
  if (is_span(slice)) {
    const std::vector<SharedAttributes>& all = calls_[slice].links->span->attributes;
    return {all.begin() + 1, all.end()};
  }
  std::vector<SharedAttributes> around;
  uint32_t levels = 0;
  size_t likely = 0;
  for (const model::Slice* outer = slice.outer; outer != nullptr && levels++ < kMostLevels;
       outer = outer->outer) {
    if (is_work(*outer)) {
      if (const Span* span = calls_[*outer].links->works_for.get())
        around.insert(around.end(), span->attributes.begin(), span->attributes.end());
      break;
    }
    if (likely == kMostAround || !outer->category().holds_regions) continue;
    if (is_likely_described(*outer)) {
      ++likely;
    } else if (around.size() - likely == kMostUnlikely) {
      continue;
    }
    around.push_back(attributes_of(*outer));
  }
  return around;
}

void SlowCallCollector::add_reading(uint32_t thread, uint64_t time, const format::CpuInterval& interval) {
  pass_work(thread, time);
  cpu_.add_reading(thread, time, interval, innermost_[thread]);
}

}  // namespace extrae::report
