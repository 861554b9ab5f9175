// Everything that the tables are made from. A replay or a profile fills it, and the tables never see a
// record. Each map's limit bounds its memory. Threads and tasks are indexes into the topology's.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "offline/model/bounded_map.h"
#include "offline/model/definitions.h"
#include "offline/model/histogram.h"
#include "offline/model/slow_calls.h"

namespace extrae::model {

inline constexpr size_t kMillion = 1'000'000;

// A sum stops at the largest number instead of wrapping round.
inline void add_to(uint64_t& sum, uint64_t amount) {
  if (__builtin_add_overflow(sum, amount, &sum)) sum = UINT64_MAX;
}

struct Durations {
  uint64_t count = 0;
  uint64_t sum = 0;
  uint64_t min = UINT64_MAX;
  uint64_t max = 0;

  void add(uint64_t duration) {
    ++count;
    add_to(sum, duration);
    min = std::min(min, duration);
    max = std::max(max, duration);
  }
  void add(const Durations& more) {
    count += more.count;
    add_to(sum, more.sum);
    min = std::min(min, more.min);
    max = std::max(max, more.max);
  }
  uint64_t mean() const {
    return count == 0 ? 0 : sum / count + (sum % count >= count - sum % count ? 1 : 0);
  }
};

template <typename Number, typename Sum>
struct Statistics {
  Number min = std::numeric_limits<Number>::max();
  Number max = std::numeric_limits<Number>::lowest();
  Sum sum = 0;

  void add(Number value) {
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
  }
};

struct Traffic {
  uint64_t count = 0;
  uint64_t bytes = 0;

  void add(const Traffic& more) {
    count += more.count;
    add_to(bytes, more.bytes);
  }
};

struct IndexPair {
  uint32_t first = 0;
  uint32_t second = 0;
  bool operator==(const IndexPair&) const = default;
};

struct RegionTotals {
  Durations calls;
  uint64_t unmeasured_calls = 0;  // further ones, which lack an end or a beginning
  uint64_t inclusive = 0;         // time in a recursive call counts once
  uint64_t exclusive = 0;
  // The parts of `inclusive` for which its threads are known to have had a processor, and known not to.
  uint64_t on_cpu = 0;
  uint64_t off_cpu = 0;
  Histogram histogram;            // may be empty
  bool knows_its_threads = true;  // false if `thread_regions` had no room for one

  std::optional<uint64_t> percentile(unsigned percent) const {
    const std::optional<uint64_t> middle = histogram.percentile(percent, calls.count);
    return middle ? std::optional(std::min(std::max(*middle, calls.min), calls.max)) : std::nullopt;
  }
};

struct ThreadRegionTotals {
  uint64_t inclusive = 0;
  uint32_t open_calls = 0;  // while collecting
};

// A path's inclusive time is the sum of the exclusive times under it.
struct PathTotals {
  uint64_t calls = 0;
  uint64_t exclusive = 0;
};

inline constexpr uint32_t kNoPath = UINT32_MAX;

__extension__ using WideInteger = __int128;

struct MetricTotals {
  uint64_t count = 0;
  // It has one of these.
  Statistics<int64_t, WideInteger> integers;
  Statistics<double, double> reals;
};

// For the table of classic events, by their types and values.
struct EventTotals {
  // A type that nobody described may be phases as well as a quantity. With no more values, it is both.
  static constexpr uint32_t kMostUndescribedValues = 16;

  struct OfType : MetricTotals {
    bool lists_values = false;  // if not, ignore what `values` has of it
  };
  struct Value {
    uint64_t type;
    int64_t value;
    bool operator==(const Value&) const = default;
  };
  struct OfValue {
    uint64_t count = 0;
    uint64_t time = 0;  // as the latest or innermost value of its type
  };

  BoundedMap<uint64_t, OfType> types{65'536};
  BoundedMap<Value, OfValue> values{250'000};
};

struct PairTotals {
  Traffic all;
  Traffic one_sided;
};

struct Site {
  Label line;  // of the caller; without a definition if it is not known
  Label function;
  Region call;  // without a category for a message that was sent outside any call

  bool operator==(const Site&) const = default;
};

struct SiteTotals {
  uint64_t calls = 0;
  uint64_t time = 0;
  Traffic traffic;            // that its calls began
  uint64_t buffer_bytes = 0;  // given to collectives, or asked of I/O and the heap
};

struct FunctionSamples {
  uint64_t self = 0;
  uint64_t total = 0;  // a sample counts once, however often the function is on its stack
};

struct SampleTotals {
  uint64_t count = 0;
  uint64_t with_callers = 0;
  uint64_t whole_stacks = 0;
  bool lacks_some = false;  // a profile's table was full
  BoundedMap<Label, FunctionSamples> functions{250'000};
  // The samples that end there, by the caller's entry, or kNoPath, and index in `functions`.
  BoundedMap<IndexPair, uint64_t> stacks{kMillion};
};

struct OperationKind {
  Region call;
  uint64_t group_size = 0;
  uint64_t block_size = 0;
  bool operator==(const OperationKind&) const = default;
};

// For the whole run, and from a task's MPI_Init to its MPI_Finalize or else for the stretch that was asked
// for.
template <typename Value>
using Scopes = std::array<Value, 2>;
inline constexpr size_t kWholeRun = 0;
inline constexpr size_t kWithinMpi = 1;

// Whether a thread had a processor for too little of that time to count as working.
constexpr bool is_mostly_asleep(uint64_t cpu_time, uint64_t time) { return cpu_time < time / 20; }

struct Work {
  uint64_t useful = 0;     // in no call of communication and no recorded wait
  uint64_t computing = 0;  // the parts of that which are known to have had a processor,
  uint64_t off_cpu = 0;    // and known not to
  uint64_t communicating = 0;
  uint64_t paused = 0;
};

struct ThreadTimes {
  uint64_t alive = 0;  // in any state but "Not created"
  uint64_t end = 0;    // of that
  uint64_t in_regions = 0;
  uint64_t cpu = 0;       // its CPU time within `cpu_span`
  uint64_t cpu_span = 0;  // the part of its life over which that was measured; 0 if none
  Scopes<Work> work{};
  bool is_parallel = false;  // it has slices of such a category

  bool runs_openmp = false;
  bool has_waited = false;
  bool joins_barriers = false;  // of pthreads
  Region routine;               // without a category if it is not known
  bool is_pooled = false;       // a profile's row for any number of threads
};

struct MpiLife {
  std::optional<uint64_t> initialized;
  std::optional<uint64_t> finalizing;
  bool has_calls = false;
};

// Where threads wait for a lock.
struct LockSite {
  uint64_t task = 0;
  int64_t address = 0;
  Label name;  // without a definition unless it is a global variable
  Site site;

  bool operator==(const LockSite&) const = default;
};

struct LockTotals {
  Durations waits;
  Durations unmeasured_waits;  // further ones, which lack an end or a beginning
  uint64_t timeouts = 0;
  uint64_t unexplained = 0;  // the time for which no holder is known
};

struct LockHolder {
  uint32_t lock_site = 0;  // an index in `locks`
  uint32_t thread = 0;
  Site site;  // of the release, if that was recorded

  bool operator==(const LockHolder&) const = default;
};

// Of a workflow.
struct ProcessTotals {
  uint64_t tasks = 0;
  uint64_t failed = 0;
  uint64_t unfinished = 0;
  uint64_t cached = 0;
  uint64_t started = 0;
  uint64_t running_time = 0;
  uint64_t estimated_starts = 0;
  // Each of these is of the tasks that tell it. Of one that is cut, only the time queued is known.
  Durations running;
  Durations queued;
  Durations script;
  Durations staging;
  Durations overhead;
  Region longest_task;
  double cpu_time = 0;       // of the tasks that give their use of the CPU
  double measured_time = 0;  // that of their scripts
  std::optional<int64_t> peak_memory;
};

// What a table cannot show as it should.
struct Caveats {
  uint64_t assumed_targets = 0;
  uint64_t unknown_targets = 0;
  uint64_t partial_collectives = 0;
  uint64_t unmeasured_operations = 0;
  uint64_t unplaced_receives = 0;
};

struct Totals {
  BoundedMap<Region, RegionTotals> regions{65'536};
  std::vector<SlowCalls> slow_calls;  // by index in `regions`; it may end early
  BoundedMap<IndexPair, ThreadRegionTotals> thread_regions{kMillion};  // by thread and index in `regions`
  BoundedMap<IndexPair, PathTotals> paths{250'000};  // by parent, or kNoPath, and index in `regions`
  BoundedMap<const Metric*, MetricTotals> metrics{65'536};
  BoundedMap<IndexPair, uint64_t> states{kMillion};        // time, by thread and state
  BoundedMap<IndexPair, PairTotals> task_pairs{kMillion};  // by sender and receiver
  BoundedMap<IndexPair, PairTotals> thread_pairs{kMillion};
  BoundedMap<Site, SiteTotals> sites{250'000};
  BoundedMap<LockSite, LockTotals> locks{65'536};
  BoundedMap<LockHolder, uint64_t> lock_holders{250'000};  // the time for which others waited
  bool has_unnamed_locks = false;                          // some calls do not say which lock they take
  BoundedMap<OperationKind, Durations> operations{250'000};
  BoundedMap<Region, ProcessTotals> processes{65'536};
  SampleTotals samples;
  EventTotals events;
  std::vector<ThreadTimes> threads;
  std::vector<MpiLife> mpi_lives;  // by task
  // The first library with a call that starts it. The others start within that one.
  std::optional<Paradigm> outer_library;
  bool is_parallel = false;  // it has slices of such a category
  Caveats caveats;

  void note(const Category& category) { is_parallel = is_parallel || category.is_parallel(); }
  void note_start_of(Paradigm library) { outer_library = std::min(library, outer_library.value_or(library)); }
};

}  // namespace extrae::model
