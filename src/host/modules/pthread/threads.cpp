// The calls that start and end threads.
#include <sys/mman.h>

#include <bit>

#include "host/modules/pthread/calls.h"
#include "host/modules/pthread/routines.h"
#include "host/modules/support/module_hooks.h"
#include "host/modules/support/thread_storage.h"

const char extrae_announces_threads = 0;

namespace extrae::modules::pthread {
namespace {

// In a page of its own: malloc would show in the heap module, and give every new thread an arena.
struct Launch {
  Routine routine;
  void* argument;
  NewThread thread;
  bool is_traced;
};

EXTRAE_PREALLOCATED constinit thread_local bool is_announced = false;

constinit std::atomic<uint32_t> last_number{0};  // it orders nothing

// For their joins, the threads that ended last: half of the hash of a pthread_t, and the thread's number. A
// join that had to wait looks at once, before another thread can take the entry. The join orders the
// accesses.
constinit std::array<std::atomic<uint64_t>, 1024> ended_threads{};

uint64_t hash_of(pthread_t thread) { return std::bit_cast<uint64_t>(thread) * 0x9E3779B97F4A7C15 >> 32; }
std::atomic<uint64_t>& entry_of(pthread_t thread) { return ended_threads[hash_of(thread) >> 22]; }

void end_thread(uint32_t number) {
  entry_of(pthread_self()).store(hash_of(pthread_self()) << 32 | number, std::memory_order_relaxed);
  end_routine();
}

// 0 if it is not known.
uint32_t take_number_of(pthread_t thread) {
  uint64_t entry = entry_of(thread).load(std::memory_order_relaxed);
  const bool is_own = entry >> 32 == hash_of(thread) &&
                      entry_of(thread).compare_exchange_strong(entry, 0, std::memory_order_relaxed);
  return is_own ? static_cast<uint32_t>(entry) : 0;
}

template <typename Real>
int join(pthread_t thread, Real real) {
  if (!begin_call(Call::kJoin)) return real();
  const int error = call_or_abandon(real, [] { end_call(); });
  end_call(error == 0 ? take_number_of(thread) : 0);
  return error;
}

Launch* new_launch(const Launch& launch) {
  const OwnWork own;
  void* page = mmap(nullptr, sizeof launch, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page != MAP_FAILED) return &(*static_cast<Launch*>(page) = launch);
  runtime().refuse("out of memory: a new thread's routine is not recorded", 1);
  return nullptr;
}

void* run_thread(void* page) {
  const Launch launch = *static_cast<Launch*>(page);
  munmap(page, sizeof launch);
  if (!has_stack_to_record()) return launch.routine(launch.argument);
  is_announced = true;
  if (!launch.is_traced) Extrae_notify_new_pthread();
  const bool has_begun = launch.is_traced && begin_routine(launch.thread);
  if (extrae_sample_new_thread != nullptr) extrae_sample_new_thread();
  if (!has_begun) return launch.routine(launch.argument);
  const auto end = [&] { end_thread(launch.thread.number); };
  void* result = call_or_abandon([&] { return launch.routine(launch.argument); }, end);
  end();
  return result;
}

}  // namespace

// The creator's view of the option bit decides, since it may be cleared before the thread runs.
EXTRAE_INTERPOSE(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes, Routine routine,
                 void* argument) {
  auto* const create = EXTRAE_NEXT(pthread_create);
  // This also starts the runtime, for a library whose constructor makes threads before ours has run.
  if (!is_gate_open() || !has_stack_to_record() || !OwnWork().is_programs_call() ||
      Extrae_is_recording() == 0)
    return create_thread(create, thread, attributes, routine, argument);
  const NewThread made{function_behind(routine, argument),
                       last_number.fetch_add(1, std::memory_order_relaxed) + 1};
  const bool is_traced = begin_creation(made);
  Launch* launch = is_traced || announces_only() ? new_launch({routine, argument, made, is_traced}) : nullptr;
  const int error = launch != nullptr ? create_thread(create, thread, attributes, run_thread, launch)
                                      : create_thread(create, thread, attributes, routine, argument);
  if (error != 0 && launch != nullptr) munmap(launch, sizeof *launch);
  if (is_traced) end_creation();
  return error;
}

EXTRAE_INTERPOSE(int, pthread_join, pthread_t thread, void** result) {
  return join(thread, [=] { return EXTRAE_NEXT(pthread_join)(thread, result); });
}

EXTRAE_INTERPOSE(int, pthread_tryjoin_np, pthread_t thread, void** result) {
  return join(thread, [=] { return EXTRAE_NEXT(pthread_tryjoin_np)(thread, result); });
}

EXTRAE_INTERPOSE(int, pthread_timedjoin_np, pthread_t thread, void** result, const timespec* limit) {
  return join(thread, [=] { return EXTRAE_NEXT(pthread_timedjoin_np)(thread, result, limit); });
}

EXTRAE_INTERPOSE(int, pthread_clockjoin_np, pthread_t thread, void** result, clockid_t clock,
                 const timespec* limit) {
  if (EXTRAE_NEXT(pthread_clockjoin_np) == nullptr) return ENOSYS;
  return join(thread, [=] { return EXTRAE_NEXT(pthread_clockjoin_np)(thread, result, clock, limit); });
}

EXTRAE_INTERPOSE(int, pthread_detach, pthread_t thread) {
  const bool has_begun = begin_call(Call::kDetach);
  const int error = EXTRAE_NEXT(pthread_detach)(thread);
  if (has_begun) end_call();
  return error;
}

// A thread's name is otherwise read at its first record and at its end, which one that outlives the run never
// has.
EXTRAE_INTERPOSE(int, pthread_setname_np, pthread_t thread, const char* name) {
  const int error = EXTRAE_NEXT(pthread_setname_np)(thread, name);
  if (error == 0 && is_announced && thread == pthread_self()) Extrae_notify_new_pthread();
  return error;
}

// The call ends at once, so that the cleanup handlers count as the program's own work.
EXTRAE_INTERPOSE(void, pthread_exit, void* result) {
  if (begin_call(Call::kExit)) end_call();
  EXTRAE_NEXT(pthread_exit)(result);
}

}  // namespace extrae::modules::pthread
