#include "offline/analyse/totals/cpu_collector.h"

#include <utility>

namespace extrae::report {

void CpuCollector::list(Thread& thread, uint32_t pair) {
  parts_[pair] = {0, std::exchange(thread.first_listed, pair), true};
}

void CpuCollector::end_whole_intervals(Thread& thread, uint32_t pair) {
  region_of(pair).on_cpu += thread.on_cpu;
  region_of(pair).off_cpu += thread.off_cpu;
  list(thread, pair);
  parts_[pair].time -= thread.read_at;
}

format::CpuInterval CpuCollector::add_reading(uint32_t thread, uint64_t time, uint64_t increase) {
  constexpr uint64_t kMostExcess = format::kCoarsestCpuClockMs * 1'000'000;
  Thread& own = threads_[thread];
  const uint64_t length = time - std::exchange(own.read_at, time);
  format::CpuInterval interval;
  if (std::exchange(own.has_reading, true) && increase > 0) {
    interval = {length, increase, own.excess, kMostExcess};
    totals_.threads[thread].cpu += interval.on_cpu();
    totals_.threads[thread].cpu_span += length;
  }
  own.on_cpu += interval.on_cpu();
  own.off_cpu += interval.off_cpu();

  for (uint32_t pair = std::exchange(own.first_listed, kOther); pair != kOther; pair = parts_[pair].next) {
    const bool is_open = totals_.thread_regions[pair].open_calls > 0;
    const uint64_t part = parts_[pair].time + (is_open ? time : 0);
    parts_[pair].is_listed = false;
    // An open call gets the thread's sums at its end, less those of now. So a deep stack costs a reading
    // nothing.
    region_of(pair).on_cpu += interval.on_cpu(part) - (is_open ? own.on_cpu : 0);
    region_of(pair).off_cpu += interval.off_cpu(part) - (is_open ? own.off_cpu : 0);
  }
  return interval;
}

}  // namespace extrae::report
