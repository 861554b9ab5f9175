// A taskloop with libgomp's division into tasks. Left to itself, LLVM's runtime makes ten times as many, and
// runs iterations that do not exist if the loop is empty or counts down. So it is given a loop with one
// iteration for each task, and the task works out its own range.
#include <alloca.h>

#include <cstring>
#include <new>

#include "host/modules/openmp/gomp/adapters.h"
#include "host/modules/openmp/gomp/routing.h"

namespace extrae::modules::gomp {
namespace {

// The flags of gcc's ABI.
constexpr unsigned kUpward = 1U << 8;
constexpr unsigned kByGrain = 1U << 9;
constexpr unsigned kHasReduction = 1U << 12;
constexpr unsigned kStrict = 1U << 14;

// How the data of a taskloop's task begins. The last member is there only with kHasReduction.
struct Range {
  uint64_t begin;
  uint64_t end;
  uintptr_t* reductions;
};

// Our data for a task. The program's follows it, at `offset`.
struct Task {
  Range range;  // LLVM's runtime puts the task's number here
  void (*body)(void*);
  void (*copy)(void*, void*);
  void* original;
  size_t size;
  size_t offset;
  uint64_t start;
  uint64_t step;
  uint64_t iterations;
  uint64_t share;
  uint64_t longer_tasks;  // so many of the first have one iteration more
};

// LLVM's runtime has copied our part already, and has set the range.
void copy_task(void* to, void* from) {
  const Task& task = *static_cast<const Task*>(from);
  void* data = static_cast<char*>(to) + task.offset;
  if (task.copy != nullptr) {
    task.copy(data, task.original);
  } else {
    std::memcpy(data, task.original, task.size);
  }
}

void run_task(void* ours) {
  const Task& task = *static_cast<const Task*>(ours);
  const auto start_of = [&task](uint64_t number) {
    return task.start +
           task.step * std::min(number * task.share + std::min(number, task.longer_tasks), task.iterations);
  };
  void* data = static_cast<char*>(ours) + task.offset;
  const std::array bounds{start_of(task.range.begin), start_of(task.range.begin + 1)};
  std::memcpy(data, bounds.data(), sizeof bounds);
  task.body(data);
}

// Returns the number of tasks.
uint64_t divide(Task& task, unsigned flags, uint64_t tasks_or_grain) {
  if ((flags & kByGrain) != 0 && (flags & kStrict) != 0) {
    task.share = std::max<uint64_t>(tasks_or_grain, 1);
    return (task.iterations - 1) / task.share + 1;
  }
  uint64_t count = tasks_or_grain;
  if (count == 0) {
    count = llvm_runtime.call<int>("omp_get_num_threads");
  } else if ((flags & kByGrain) != 0) {
    count = task.iterations / tasks_or_grain;
  }
  count = std::clamp<uint64_t>(count, 1, task.iterations);
  task.share = task.iterations / count;
  task.longer_tasks = task.iterations % count;
  return count;
}

// With the arguments of GOMP_taskloop.
template <typename Index>
void run_taskloop(void (*body)(void*), void* data, void (*copy)(void*, void*), long size, long alignment,
                  unsigned flags, uint64_t tasks_or_grain, int priority, Index start, Index end, Index step) {
  const bool is_upward = std::is_signed_v<Index> ? step > 0 : (flags & kUpward) != 0;
  uintptr_t* reductions = (flags & kHasReduction) != 0 ? static_cast<Range*>(data)->reductions : nullptr;
  if (is_upward ? start >= end : start <= end) {
    // This tells gcc's code that there are no private copies to combine.
    if (reductions != nullptr) reductions[2] = 0;
    return;
  }
  const uint64_t distance =
      static_cast<uint64_t>(std::max(start, end)) - static_cast<uint64_t>(std::min(start, end));
  const uint64_t stride = is_upward ? static_cast<uint64_t>(step) : -static_cast<uint64_t>(step);
  const size_t task_alignment = std::max<size_t>(alignment, alignof(Task));
  const size_t offset = (sizeof(Task) + task_alignment - 1) / task_alignment * task_alignment;
  const size_t task_size = offset + size;

  // LLVM's runtime reads the whole size.
  auto* task = new (alloca(task_size)) Task{.range = {0, 0, reductions},
                                            .body = body,
                                            .copy = copy,
                                            .original = data,
                                            .size = static_cast<size_t>(size),
                                            .offset = offset,
                                            .start = static_cast<uint64_t>(start),
                                            .step = static_cast<uint64_t>(step),
                                            .iterations = (distance - 1) / stride + 1,
                                            .share = 0,
                                            .longer_tasks = 0};
  const uint64_t count = divide(*task, flags, tasks_or_grain);
  announce_body(reinterpret_cast<uintptr_t>(body));
  llvm_runtime.call("GOMP_taskloop", run_task, task, copy_task, task_size, task_alignment,
                    (flags | kUpward) & ~(kByGrain | kStrict), count, priority, uint64_t{0}, count,
                    uint64_t{1});
}

}  // namespace

void install_taskloops(Runtime& adapted) {
  adapted.install("GOMP_taskloop", run_taskloop<int64_t>);
  adapted.install("GOMP_taskloop_ull", run_taskloop<uint64_t>);
}

}  // namespace extrae::modules::gomp
