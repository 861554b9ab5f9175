#include "host/modules/pthread/calls.h"

#include "host/modules/support/labels.h"
#include "host/modules/support/preparation.h"
#include "shared/format/catalogue.h"

namespace extrae::modules::pthread {
namespace {

// `reading` publishes them.
constinit std::atomic<bool> is_enabled{false};
constinit std::atomic<bool> has_locks{false};
constinit std::atomic<bool> has_counters{false};
constinit OncePerRun reading;
constinit OncePerRun naming;

void read_settings() {
  is_enabled = !is_setting_on("disable_pthread") && !is_our_own_command();
  has_locks = is_setting_on("pthread_locks");
  has_counters = is_setting_on("pthread_counters_on");
}

void name_types() {
  name_nesting_type(format::kPthreadCallType, "pthread call",
                    {{0, "Outside pthread call"},
                     {1, "pthread_exit"},
                     {2, "pthread_create"},
                     {3, "pthread_join"},
                     {4, "pthread_detach"},
                     {5, "pthread_rwlock_wrlock"},
                     {6, "pthread_rwlock_rdlock"},
                     {7, "pthread_rwlock_unlock"},
                     {8, "pthread_mutex_lock"},
                     {9, "pthread_mutex_unlock"},
                     {10, "pthread_cond_signal"},
                     {11, "pthread_cond_broadcast"},
                     {12, "pthread_cond_wait"},
                     {13, "pthread_barrier_wait"}});
}

unsigned counters() { return counters_if(has_counters, EXTRAE_PTHREAD_HWC_OPTION); }

Batch<8>& add_routine(Batch<8>& batch, uintptr_t routine) {
  return batch.event(format::kThreadRoutineType, routine)
      .event(format::kThreadRoutineType + format::kLineTypeOffset, routine);
}

}  // namespace

bool begin_call(Call call, uintptr_t routine) {
  if (!has_option(EXTRAE_PTHREAD_OPTION)) return false;
  const OwnWork own;
  if (!own.is_programs_call()) return false;
  reading(read_settings);
  const bool is_lock = call >= Call::kWriteLock;
  if (!is_enabled || (is_lock && !has_locks)) return false;
  naming(name_types);
  Batch<8> batch;
  if (call == Call::kCreate) add_routine(batch, routine);
  batch.event(format::kPthreadCallType, static_cast<uint64_t>(call));
  return batch.push_state(is_lock ? format::kSynchronizationState : format::kForkJoinState)
             .write(counters()) != 0;
}

void end_call(Call call) {
  Batch<8> batch;
  if (call == Call::kCreate) add_routine(batch, 0);
  write_end(batch.event(format::kPthreadCallType, 0).pop_state(), counters());
}

bool begin_routine(uintptr_t routine) {
  const OwnWork own;
  Batch<8> batch;
  return add_routine(batch, routine).write(counters()) != 0;
}

void end_routine() {
  Batch<8> batch;
  write_end(add_routine(batch, 0), counters());
}

bool announces_only() {
  return !is_enabled && runtime().has_set_options() != 0 && has_option(EXTRAE_PTHREAD_OPTION) &&
         OwnWork().is_programs_call();
}

}  // namespace extrae::modules::pthread
