#include "shared/fold/cpu_time.h"

#include <utility>

#include "shared/format/cpu_interval.h"

namespace extrae::fold {

void fold_cpu_clock(Table& table, const Timeline& timeline, uint64_t ticks, const format::Record& reading) {
  const uint32_t index = table.try_index({TotalKind::kCpuClock, timeline.open.row});
  Total& clock = table[index];
  if (index == 0 || reading.value < clock.second) return;
  const uint64_t since = std::exchange(clock.max, ticks);
  const uint64_t cpu_ns = reading.value - std::exchange(clock.second, reading.value);
  if (clock.count++ == 0) {
    clock.min = 0;
    return;
  }
  clock.sum += cpu_ns;
  clock.first += ticks - since;

  constexpr uint64_t kNsPerMs = 1'000'000;
  const uint64_t ticks_per_ms = reading.operand;
  const uint64_t cpu = cpu_ns / kNsPerMs * ticks_per_ms + cpu_ns % kNsPerMs * ticks_per_ms / kNsPerMs;
  const format::CpuInterval interval(ticks - since, cpu, clock.min,
                                     format::kCoarsestCpuClockMs * ticks_per_ms);
  for (const Frame* frame = timeline.tops[0]; frame != nullptr; frame = frame->below) {
    if (frame->placement.is_recursive != 0) continue;
    const uint64_t part = ticks - std::max(since, frame->open.begin);
    // Without room it is entry 0, which is never read.
    Total& total = table[table.try_index({TotalKind::kCpuTime, frame->placement.value})];
    total.sum += interval.on_cpu(part);
    total.first += interval.off_cpu(part);
  }
}

void forget_cpu_clock(Table& table, uint32_t row) {
  if (const uint32_t index = table.find({TotalKind::kCpuClock, row})) table[index].count = 0;
}

}  // namespace extrae::fold
