#include "host/modules/counters/readings.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <new>
#include <utility>

#include "host/modules/counters/papi_library.h"
#include "host/modules/counters/plan.h"
#include "host/modules/support/batch.h"
#include "host/modules/support/preparation.h"
#include "host/modules/support/thread_storage.h"
#include "host/modules/support/untraced.h"
#include "shared/format/catalogue.h"
#include "shared/platform/clock.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/futex_lock.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/pages.h"

namespace extrae::modules::counters {
namespace {

using Reading = Batch<EXTRAE_COUNTER_WORDS>;
using Totals = std::array<long long, kMostCounters>;

struct ThreadCounters {
  uint32_t generation = 0;
  unsigned ordinal = 0;
  int event_set = PAPI_NULL;
  size_t index = 0;  // of `set` in the plan
  CounterSet set;
  bool is_announced = false;  // whether the trace has the first reading of this set
  uint64_t change_at_ns = 0;
  Totals totals{};
};

// Small, and in the static block, since a signal handler may be the first to touch them.
EXTRAE_PREALLOCATED constinit thread_local ThreadCounters* own = nullptr;
EXTRAE_PREALLOCATED constinit thread_local int pending_steps = 0;

// Changes with the run, its settings and the process. A thread that sees a new one takes the lock.
constinit std::atomic<uint32_t> generation{1};
constinit std::atomic<uint64_t> settings_hash{0};

// It guards what follows, and all of PAPI but the reading of a thread's own counters.
constinit platform::FutexLock lock;
constinit Plan plan;
constinit uint32_t generation_of_plan = 0;
constinit unsigned thread_count = 0;
constinit pthread_key_t exit_key{};
constinit bool has_exit_key = false;

class Locked {
  platform::HostGuard guard_;
  platform::Holding holding_{lock};
};

void start_set(ThreadCounters& thread, size_t index) {
  close_event_set(thread.event_set);
  thread.index = index;
  thread.set = plan[index];
  thread.is_announced = false;
  const bool is_timed = plan.size() > 1 && thread.set.change_after_ns != 0;
  thread.change_at_ns = is_timed ? platform::monotonic_ns() + thread.set.change_after_ns : 0;
  if (const int status = start_event_set(thread.set, thread.event_set); status != PAPI_OK) {
    close_event_set(thread.event_set);
    platform::warn({"a thread goes on without counters: ", describe_papi_error(status)});
  }
}

void release_this_thread() {
  const Locked locked;
  ThreadCounters* thread = std::exchange(own, nullptr);
  if (thread == nullptr) return;
  close_event_set(thread->event_set);
  if (thread->set.size > 0) papi().unregister_thread();
  platform::free_pages(thread, sizeof *thread);
}

bool is_current() { return own != nullptr && own->generation == generation.load(); }

void start_thread() {
  if (is_current()) return;
  const Locked locked;
  if (own == nullptr) own = platform::create_in_pages<ThreadCounters>();
  if (own == nullptr) return;
  has_exit_key = has_exit_key || pthread_key_create(&exit_key, [](void*) {
                                   runtime().call_untraced(release_this_thread);
                                 }) == 0;
  if (has_exit_key) pthread_setspecific(exit_key, own);
  close_event_set(own->event_set);
  own->generation = generation.load();
  if (std::exchange(generation_of_plan, own->generation) != own->generation) {
    plan.read_settings();
    thread_count = 0;
  }
  own->ordinal = thread_count++;
  own->change_at_ns = 0;
  if (plan.size() > 0) start_set(*own, plan.first_set(own->ordinal));
}

bool add_increases(ThreadCounters& thread, Reading& reading) {
  Totals totals{};
  if (papi().read(thread.event_set, totals.data()) != PAPI_OK) return false;
  for (size_t index = 0; index < thread.set.size; ++index) {
    reading.event(thread.set.types[index], totals[index] - thread.totals[index]);
  }
  thread.totals = totals;
  return true;
}

// A counter starts at 0, unless the set before has just given it a value.
void announce(ThreadCounters& thread, Reading& reading, std::span<const uint32_t> just_read) {
  if (thread.event_set == PAPI_NULL || papi().read(thread.event_set, thread.totals.data()) != PAPI_OK) return;
  thread.is_announced = true;
  reading.event(format::kCounterSetType, thread.set.number);
  for (const uint32_t type : std::span(thread.set.types).first(thread.set.size)) {
    if (std::ranges::count(just_read, type) == 0) reading.event(type, 0);
  }
}

void change_set(ThreadCounters& thread, int steps) {
  const Locked locked;
  if (thread.generation == generation_of_plan && plan.size() > 1)
    start_set(thread, plan.set_after(thread.index, steps));
}

size_t take_reading(ThreadCounters& thread, int steps, uint64_t* words) {
  // The reading is a call of read(), where a thread could be cancelled.
  const platform::QuietSection quiet;
  Reading reading;
  const auto types_before = thread.set.types;
  const size_t size_before = thread.set.size;
  const bool has_read = thread.is_announced && add_increases(thread, reading);
  if (steps != 0) change_set(thread, steps);
  if (!thread.is_announced) {
    define_labels(thread.set);
    announce(thread, reading, std::span(types_before).first(has_read ? size_before : 0));
  }
  return std::ranges::copy(reading.words(), words).out - words;
}

size_t read(uint64_t* words) {
  start_thread();
  int steps = std::exchange(pending_steps, 0);
  if (own == nullptr || own->event_set == PAPI_NULL) return 0;
  if (steps == 0 && own->change_at_ns != 0 && platform::monotonic_ns() >= own->change_at_ns) steps = 1;
  return take_reading(*own, steps, words);
}

size_t read_if_running(uint64_t* words) {
  return is_current() && own->event_set != PAPI_NULL ? take_reading(*own, 0, words) : 0;
}

constexpr extrae_counter_hooks_t kHooks{.read = read,
                                        .change_set = [](int step) { pending_steps += step; },
                                        .read_if_running = read_if_running,
                                        .start_thread = start_thread};

// The inherited event sets count the parent's threads, and stopping them here would stop them there.
void forget_parent() {
  new (&lock) platform::FutexLock;
  if (own != nullptr) *own = {};
  ++generation;
}

// 0 if no counter is wanted.
uint64_t hash_settings() {
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED || Setting("counters").text().empty()) return 0;
  return hash_of_settings(
             std::array{"counters", "counters_domain", "counters_change_time", "counters_first_set"}) |
         1;
}

[[gnu::constructor(101)]] void watch_forks() { call_in_forked_child(forget_parent); }

}  // namespace

void follow_counter_settings() {
  const uint64_t hash = hash_settings();
  if (settings_hash.exchange(hash) == hash) return;
  ++generation;
  runtime().set_counter_hooks(hash != 0 ? &kHooks : nullptr);
}

}  // namespace extrae::modules::counters
