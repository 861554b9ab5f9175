#include "offline/analyse/totals/region_collector.h"

namespace extrae::report {

inline void RegionCollector::pass_time(Thread& thread, uint64_t time) {
  if (!thread.stack.empty()) {
    const Frame& top = thread.stack.back();
    add_to(totals_.regions[top.region].exclusive, time - thread.since);
    thread.in_regions += time - thread.since;
    if (needs_.paths) add_to(totals_.paths[top.path].exclusive, time - thread.since);
  }
  thread.since = time;
}

uint32_t RegionCollector::path_at(const Thread& thread, size_t depth) {
  const uint32_t parent = depth == 0 ? kNoPath : thread.stack[depth - 1].path;
  if (depth >= kDeepestPath || parent == kOther) return parent;
  return totals_.paths.index_of({parent, thread.stack[depth].region});
}

inline void RegionCollector::open(uint32_t thread, uint32_t lane, uint64_t time, model::Event event) {
  const uint32_t region = totals_.regions.index_of({event.value, event.type});
  const uint32_t thread_region = totals_.thread_regions.index_of({thread, region});
  ++totals_.thread_regions[thread_region].open_calls;
  std::vector<Frame>& stack = threads_[thread].stack;
  Frame& frame = stack.emplace_back();
  frame = {time, lane, region, thread_region, kOther};
  if (!needs_.paths) return;
  frame.path = path_at(threads_[thread], stack.size() - 1);
  if (stack.size() <= kDeepestPath) ++totals_.paths[frame.path].calls;
}

inline void RegionCollector::count(const Frame& frame, uint64_t time, bool is_measured) {
  const uint64_t duration = time - frame.begin;
  RegionTotals& region = totals_.regions[frame.region];
  if (is_measured) [[likely]] {
    region.calls.add(duration);
    if (needs_.percentiles) region.histogram.add(duration);
  } else {
    ++region.unmeasured_calls;
  }
  ThreadRegionTotals& on_thread = totals_.thread_regions[frame.thread_region];
  --on_thread.open_calls;
  if (frame.thread_region == kOther) [[unlikely]] {
    region.knows_its_threads = false;
  } else if (on_thread.open_calls > 0) {
    return;
  }
  add_to(region.inclusive, duration);
  on_thread.inclusive += duration;
}

inline void RegionCollector::close(Thread& thread, uint32_t lane, uint64_t time, bool is_measured) {
  std::vector<Frame>& stack = thread.stack;
  auto frame = stack.end() - 1;
  while (frame->lane != lane) --frame;
  count(*frame, time, is_measured);
  const auto removed = static_cast<size_t>(frame - stack.begin());
  stack.erase(frame);
  if (!needs_.paths) return;
  for (size_t depth = removed; depth < stack.size(); ++depth) stack[depth].path = path_at(thread, depth);
}

void RegionCollector::add(uint32_t thread, uint64_t time, model::Event event, analysis::Shape shape,
                          bool is_measured) {
  Thread& own = threads_[thread];
  if (own.last_type != event.type || own.last_lane == kOther) {
    own.last_type = event.type;
    own.last_lane = lanes_.index_of({thread, event.type});
  }
  const uint32_t index = own.last_lane;
  Lane& lane = lanes_[index];
  const bool has_no_room = own.stack.size() >= kMostOpen && shape == analysis::Shape::kNested;
  if (index == kOther || lane.left_out > 0 || (has_no_room && event.value != 0)) [[unlikely]] {
    lane.left_out += event.value != 0 ? 1 : -1;
    totals_.caveats.slices_left_out += event.value != 0 ? 1 : 0;
    return;
  }
  pass_time(own, time);
  lane.slices.apply(
      shape, event.value, repairs_, [&](int64_t) { close(own, index, time, is_measured); },
      [&](int64_t) { open(thread, index, time, event); });
}

analysis::SliceRepairs RegionCollector::finish(uint64_t time) {
  for (size_t index = 0; index < threads_.size(); ++index) {
    Thread& thread = threads_[index];
    pass_time(thread, time);
    totals_.threads[index].in_regions = thread.in_regions;
    repairs_.left_open += thread.stack.size();
    for (; !thread.stack.empty(); thread.stack.pop_back()) count(thread.stack.back(), time, false);
  }
  return repairs_;
}

}  // namespace extrae::report
