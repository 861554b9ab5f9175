#include "host/modules/counters/usage.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "host/modules/counters/heap_sizes.h"
#include "host/modules/support/labels.h"
#include "shared/format/catalogue.h"

namespace extrae::modules::counters {
namespace {

struct Figure {
  uint32_t type;
  const char* name;
};

constexpr auto kResources =
    std::to_array<Figure>({{format::kFirstResourceType, "User time used"},
                           {format::kFirstResourceType + 1, "System time used"},
                           {format::kFirstResourceType + 6, "Soft page faults"},
                           {format::kFirstResourceType + 7, "Hard page faults"},
                           {format::kFirstResourceType + 14, "Voluntary context switches"},
                           {format::kFirstResourceType + 15, "Involuntary context switches"}});
constexpr auto kHeap =
    std::to_array<Figure>({{format::kFirstHeapUsageType, "Total bytes allocated with brk/sbrk"},
                           {format::kFirstHeapUsageType + 1, "Total bytes allocated with mmap"},
                           {format::kFirstHeapUsageType + 2, "Total sbrk memory in use"},
                           {format::kFirstHeapUsageType + 3, "Total sbrk memory free"},
                           {format::kFirstHeapUsageType + 4, "Total memory in use"}});
static_assert(kResources.size() + kHeap.size() <= EXTRAE_USAGE_EVENTS);

// These order nothing else.
constinit std::atomic<bool> wants_resources{false};
constinit std::atomic<bool> wants_heap{false};
constinit std::array<std::atomic<int64_t>, kResources.size()> reported{};
constinit std::atomic<pid_t> reporting_process{0};

int64_t microseconds(const timeval& time) { return int64_t{time.tv_sec} * 1'000'000 + time.tv_usec; }

// Threads may flush at once; each increase is reported by one of them.
int64_t claim_increase(std::atomic<int64_t>& so_far, int64_t total) {
  int64_t before = so_far.load();
  while (before < total) {
    if (so_far.compare_exchange_weak(before, total)) return total - before;
  }
  return 0;
}

using Resources = std::array<int64_t, kResources.size()>;

Resources resources_so_far() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {microseconds(usage.ru_utime),
          microseconds(usage.ru_stime),
          usage.ru_minflt,
          usage.ru_majflt,
          usage.ru_nvcsw,
          usage.ru_nivcsw};
}

void count_from(const Resources& totals) {
  std::ranges::copy(totals, reported.begin());
  reporting_process = getpid();
}

size_t read_resources(bool is_start, extrae_type_t* types, extrae_value_t* values) {
  // A forked child's figures begin at 0.
  if (is_start && reporting_process != getpid()) count_from({});
  const Resources totals = resources_so_far();
  for (size_t index = 0; index < totals.size(); ++index) {
    types[index] = kResources[index].type;
    values[index] = claim_increase(reported[index], totals[index]);
  }
  return totals.size();
}

size_t read_heap(extrae_type_t* types, extrae_value_t* values) {
  const std::optional<HeapSizes> heap = read_heap_sizes();
  if (!heap) return 0;
  const std::array<size_t, kHeap.size()> bytes{heap->brk, heap->mapped, heap->brk_in_use, heap->brk_free,
                                               heap->mapped + heap->brk_in_use};
  for (size_t index = 0; index < bytes.size(); ++index) {
    types[index] = kHeap[index].type;
    values[index] = bytes[index];
  }
  return bytes.size();
}

void define_all(std::span<const Figure> figures) {
  for (const Figure& figure : figures) define_quantity(figure.type, figure.name);
}

}  // namespace

void follow_usage_settings() {
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED) {
    wants_resources = false;
    return;
  }
  // The first reading may come long after the run's start, with the first record.
  const bool is_wanted = Setting("rusage").is_on();
  if (is_wanted && !wants_resources) count_from(resources_so_far());
  wants_resources = is_wanted;
  wants_heap = Setting("memusage").is_on() && (wants_heap || prepare_heap_sizes());
}

size_t read_usage(int is_start, extrae_type_t* types, extrae_value_t* values) {
  size_t count = 0;
  if (wants_resources) {
    if (is_start != 0) define_all(kResources);
    count += read_resources(is_start != 0, types, values);
  }
  if (wants_heap) {
    if (is_start != 0) define_all(kHeap);
    count += read_heap(types + count, values + count);
  }
  return count;
}

}  // namespace extrae::modules::counters
