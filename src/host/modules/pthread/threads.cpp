// The calls that start and end threads.
#include <sys/mman.h>

#include "host/modules/pthread/calls.h"

namespace extrae::modules::pthread {
namespace {

using Routine = void* (*)(void*);

// In a page of its own: malloc would show in the heap module, and give every new thread an arena.
struct Launch {
  Routine routine;
  void* argument;
  bool is_traced;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_announced = false;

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
  is_announced = true;
  if (!launch.is_traced) Extrae_notify_new_pthread();
  if (!launch.is_traced || !begin_routine(reinterpret_cast<uintptr_t>(launch.routine)))
    return launch.routine(launch.argument);
  void* result = call_or_abandon([&] { return launch.routine(launch.argument); }, [] { end_routine(); });
  end_routine();
  return result;
}

}  // namespace

// The creator's view of the option bit decides, since it may be cleared before the thread runs.
EXTRAE_INTERPOSE(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes, Routine routine,
                 void* argument) {
  auto* const create = EXTRAE_NEXT(pthread_create);
  // This also starts the runtime, for a library whose constructor makes threads before ours has run.
  if (!is_gate_open() || !OwnWork().is_programs_call() || Extrae_is_recording() == 0)
    return create(thread, attributes, routine, argument);
  const bool is_traced = begin_call(Call::kCreate, reinterpret_cast<uintptr_t>(routine));
  Launch* launch = is_traced || announces_only() ? new_launch({routine, argument, is_traced}) : nullptr;
  const int error = launch != nullptr ? create(thread, attributes, run_thread, launch)
                                      : create(thread, attributes, routine, argument);
  if (error != 0 && launch != nullptr) munmap(launch, sizeof *launch);
  if (is_traced) end_call(Call::kCreate);
  return error;
}

// clang-format off
EXTRAE_PTHREAD_CALL(pthread_join, kJoin, (pthread_t thread, void** result), (thread, result))
EXTRAE_PTHREAD_CALL(pthread_tryjoin_np, kJoin, (pthread_t thread, void** result), (thread, result))
EXTRAE_PTHREAD_CALL(pthread_timedjoin_np, kJoin, (pthread_t thread, void** result, const timespec* limit),
                    (thread, result, limit))
EXTRAE_PTHREAD_CALL(pthread_clockjoin_np, kJoin,
                    (pthread_t thread, void** result, clockid_t clock, const timespec* limit),
                    (thread, result, clock, limit))
EXTRAE_PTHREAD_CALL(pthread_detach, kDetach, (pthread_t thread), (thread))
// clang-format on

// A thread's name is otherwise read at its first record and at its end, which one that outlives the run never
// has.
EXTRAE_INTERPOSE(int, pthread_setname_np, pthread_t thread, const char* name) {
  const int error = EXTRAE_NEXT(pthread_setname_np)(thread, name);
  if (error == 0 && is_announced && pthread_equal(thread, pthread_self()) != 0) Extrae_notify_new_pthread();
  return error;
}

// The call ends at once, so that the cleanup handlers count as the program's own work.
EXTRAE_INTERPOSE(void, pthread_exit, void* result) {
  if (may_be_recording() && begin_call(Call::kExit)) end_call(Call::kExit);
  EXTRAE_NEXT(pthread_exit)(result);
}

}  // namespace extrae::modules::pthread
