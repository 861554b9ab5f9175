#include "host/modules/counters/usage.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "host/modules/support/labels.h"
#include "shared/format/catalogue.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/iteration.h"
#include "shared/platform/loaded_object.h"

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
constinit std::atomic<uintptr_t> libc_begin{0};
constinit std::atomic<uintptr_t> libc_end{UINTPTR_MAX};
constinit std::array<std::atomic<int64_t>, kResources.size()> reported{};
constinit std::atomic<pid_t> reporting_process{0};

// The C library's own: another allocator's might want a lock that its caller holds.
HeapQuery find_heap_query() {
  void* libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
  void* query = libc != nullptr ? dlsym(libc, "mallinfo2") : nullptr;
  if (const auto object = platform::find_loaded_object(reinterpret_cast<uintptr_t>(query))) {
    libc_begin = object->begin;
    libc_end = object->end;
  }
  return reinterpret_cast<HeapQuery>(query);
}

// Only a signal that interrupts the C library gets us called while this thread holds one of the locks that
// mallinfo2 takes.
bool may_hold_heap_lock() {
  bool is_in_libc = false;
  platform::search_frames([&](_Unwind_Context* frame) {
    int is_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &is_interrupted);
    is_in_libc = is_interrupted != 0 && address >= libc_begin && address < libc_end;
    return is_in_libc;
  });
  return is_in_libc;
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
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED) {
    wants_resources = false;
    return;
  }
  // The first reading may come long after the run's start, with the first record.
  const bool is_wanted = Setting("rusage").is_on();
  if (is_wanted && !wants_resources) count_from(resources_so_far());
  wants_resources = is_wanted;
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
    if (!may_hold_heap_lock()) count += read_heap(query, types + count, values + count);
  }
  return count;
}

}  // namespace extrae::modules::counters
