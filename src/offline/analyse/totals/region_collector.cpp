#include "offline/analyse/totals/region_collector.h"

namespace extrae::report {

inline void RegionCollector::pass_time(Thread& thread, uint64_t time) {
  if (thread.region != kNoPath) {
    add_to(totals_.regions[thread.region].exclusive, time - thread.since);
    thread.in_regions += time - thread.since;
    if (needs_.paths) add_to(totals_.paths[thread.path].exclusive, time - thread.since);
  }
  thread.since = time;
}

void RegionCollector::extend_path(Thread& thread, Call& call) {
  if (thread.path != kOther) thread.path = totals_.paths.index_of({thread.path, call.region});
  call.path = thread.path;
  call.level = ++thread.levels;
}

uint32_t RegionCollector::begin(const model::Slice& slice, model::Region region) {
  Thread& thread = threads_[slice.location.thread];
  pass_time(thread, slice.begin);
  Call& call = calls_.add(slice);
  const uint64_t number = slice.location.thread;
  Recent& recent = recent_[(static_cast<uint64_t>(region.id) + 33 * number) % recent_.size()];
  if (recent.region != region || recent.thread != number) [[unlikely]] {
    const uint32_t index = totals_.regions.index_of(region);
    recent = {region, slice.location.thread, index,
              totals_.thread_regions.index_of({slice.location.thread, index})};
  }
  thread.region = call.region = recent.index;
  call.thread_region = recent.thread_region;
  call.level = 0;
  if (totals_.thread_regions[call.thread_region].open_calls++ == 0 && call.thread_region != kOther)
    cpu_.begin(slice.location.thread, call.thread_region, slice.begin);
  if (!needs_.paths || thread.levels == kDeepestPath) return call.region;
  extend_path(thread, call);
  ++totals_.paths[call.path].calls;
  return call.region;
}

void RegionCollector::end(const model::Slice& slice, const model::End& end) {
  Thread& thread = threads_[slice.location.thread];
  pass_time(thread, end.time);
  const model::Slice* innermost = nearest_region(end.innermost);
  if (innermost == &slice) innermost = nearest_region(slice.outer);  // what outlives it is no region
  thread.region = innermost != nullptr ? calls_[*innermost].region : kNoPath;

  const Call& call = calls_[slice];
  if (call.level > 0) {
    const model::Slice* outer = nearest_region(slice.outer);
    thread.path = outer != nullptr ? calls_[*outer].path : kNoPath;
    thread.levels = call.level - 1;
    for (const model::Slice* inner = slice.inner; inner != nullptr && thread.levels < kDeepestPath;
         inner = inner->inner) {
      if (inner->category().holds_regions) extend_path(thread, calls_[*inner]);
    }
  }

  const uint64_t duration = end.time - slice.begin;
  model::RegionTotals& region = totals_.regions[call.region];
  if (end.is_measured) [[likely]] {
    region.calls.add(duration);
    if (needs_.percentiles) region.histogram.add(duration);
  } else {
    ++region.unmeasured_calls;
  }
  model::ThreadRegionTotals& on_thread = totals_.thread_regions[call.thread_region];
  --on_thread.open_calls;
  if (call.thread_region == kOther) [[unlikely]] {
    region.knows_its_threads = false;
  } else if (on_thread.open_calls > 0) {
    return;
  } else {
    cpu_.end(slice.location.thread, call.thread_region, end.time);
  }
  add_to(region.inclusive, duration);
  on_thread.inclusive += duration;
}

void RegionCollector::finish() {
  for (size_t thread = 0; thread < threads_.size(); ++thread)
    totals_.threads[thread].in_regions = threads_[thread].in_regions;
}

}  // namespace extrae::report
