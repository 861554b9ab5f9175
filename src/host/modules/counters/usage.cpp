#include "host/modules/counters/usage.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <malloc.h>
#include <sys/resource.h>

#include <array>
#include <atomic>

#include "host/modules/support/labels.h"
#include "shared/format/catalogue.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/iteration.h"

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

using HeapQuery = decltype(&mallinfo2);

// These order nothing else.
constinit std::atomic<bool> wants_resources{false};
constinit std::atomic<HeapQuery> query_heap{nullptr};
constinit std::array<std::atomic<int64_t>, kResources.size()> reported{};

// The C library's own: another allocator's might want a lock that its caller holds.
HeapQuery find_heap_query() {
  void* libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
  return libc != nullptr ? reinterpret_cast<HeapQuery>(dlsym(libc, "mallinfo2")) : nullptr;
}

// Only a signal gets us called while this thread holds one of the locks that mallinfo2 takes.
bool is_in_signal_handler() {
  int is_interrupted = 0;
  platform::search_frames([&is_interrupted](_Unwind_Context* frame) {
    _Unwind_GetIPInfo(frame, &is_interrupted);
    return is_interrupted != 0;
  });
  return is_interrupted != 0;
}

int64_t microseconds(const timeval& time) { return int64_t{time.tv_sec} * 1'000'000 + time.tv_usec; }

// Threads may flush at once; each increase is reported by one of them.
int64_t claim_increase(std::atomic<int64_t>& so_far, int64_t total) {
  int64_t before = so_far.load();
  while (before < total) {
    if (so_far.compare_exchange_weak(before, total)) return total - before;
  }
  return 0;
}

size_t read_resources(bool is_start, extrae_type_t* types, extrae_value_t* values) {
  rusage usage{};
  if (getrusage(RUSAGE_SELF, &usage) != 0) return 0;
  const std::array<int64_t, kResources.size()> totals{microseconds(usage.ru_utime),
                                                      microseconds(usage.ru_stime),
                                                      usage.ru_minflt,
                                                      usage.ru_majflt,
                                                      usage.ru_nvcsw,
                                                      usage.ru_nivcsw};
  for (size_t index = 0; index < totals.size(); ++index) {
    if (is_start) reported[index] = totals[index];
    types[index] = kResources[index].type;
    values[index] = claim_increase(reported[index], totals[index]);
  }
  return totals.size();
}

size_t read_heap(HeapQuery query, extrae_type_t* types, extrae_value_t* values) {
  const platform::HostGuard guard;
  const auto heap = query();
  const std::array<size_t, kHeap.size()> bytes{heap.arena, heap.hblkhd, heap.uordblks, heap.fordblks,
                                               heap.hblkhd + heap.uordblks};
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
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED) return;
  wants_resources = Setting("rusage").is_on();
  if (!Setting("memusage").is_on()) {
    query_heap = nullptr;
  } else if (query_heap.load() == nullptr) {
    query_heap = find_heap_query();
  }
}

size_t read_usage(int is_start, extrae_type_t* types, extrae_value_t* values) {
  const HeapQuery query = query_heap.load();
  size_t count = 0;
  if (wants_resources) {
    if (is_start != 0) define_all(kResources);
    count += read_resources(is_start != 0, types, values);
  }
  if (query != nullptr) {
    if (is_start != 0) define_all(kHeap);
    if (!is_in_signal_handler()) count += read_heap(query, types + count, values + count);
  }
  return count;
}

}  // namespace extrae::modules::counters
