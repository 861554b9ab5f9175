#include "offline/analyse/totals/call_cpu.h"

namespace extrae::report {

void CallCpu::add_reading(uint32_t thread, uint64_t time, const format::CpuInterval& interval,
                          const model::Slice* innermost) {
  Thread& own = threads_[thread];
  own.sums.on_cpu += interval.on_cpu();
  own.sums.off_cpu += interval.off_cpu();
  for (const model::Slice* slice = innermost; slice != nullptr && slice->begin >= own.read_at;
       slice = slice->outer) {
    offsets_.add(*slice) = {interval.on_cpu(time - slice->begin) - own.sums.on_cpu,
                            interval.off_cpu(time - slice->begin) - own.sums.off_cpu};
  }
  for (const Part& part : own.parts) {
    part.bounds->on_cpu += interval.on_cpu(part.time);
    part.bounds->off_cpu += interval.off_cpu(part.time);
  }
  own.parts.clear();
  own.read_at = time;
  own.has_reading = true;
}

std::shared_ptr<model::CpuBounds> CallCpu::bounds_of(const model::Slice& slice, uint64_t time) {
  const Thread& thread = threads_[slice.location.thread];
  auto bounds = std::make_shared<model::CpuBounds>();
  if (slice.begin < thread.read_at) {
    *bounds = {thread.read_at - slice.begin, offsets_[slice].on_cpu + thread.sums.on_cpu,
               offsets_[slice].off_cpu + thread.sums.off_cpu};
  }
  add_part(slice.location.thread, time - std::min(time, std::max(slice.begin, thread.read_at)), bounds);
  return bounds;
}

void CallCpu::add_part(uint32_t thread, uint64_t time, const std::shared_ptr<model::CpuBounds>& bounds) {
  constexpr size_t kMostParts = 16'384;  // for a thread whose readings have stopped
  if (time == 0) return;
  Thread& own = threads_[thread];
  bounds->time += time;
  if (!own.has_reading) {
    bounds->has_unread_thread = true;
  } else if (!own.parts.empty() && own.parts.back().bounds == bounds) {
    own.parts.back().time += time;
  } else if (own.parts.size() < kMostParts) {
    own.parts.push_back({bounds, time});
  }
}

}  // namespace extrae::report
