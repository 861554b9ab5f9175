#include "host/modules/pthread/calls.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "host/modules/support/children.h"
#include "host/modules/support/hiding.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/preparation.h"
#include "shared/format/catalogue.h"

namespace extrae::modules::pthread {
namespace {

// `reading` publishes them.
constinit std::atomic<bool> is_enabled{false};
constinit std::atomic<bool> has_counters{false};
constinit OncePerRun reading;
constinit OncePerRun naming;

constinit std::atomic<bool> has_created_thread{false};  // it orders nothing

// They came with glibc 2.30 and 2.31.
[[gnu::constructor]] void hide_missing_functions() {
  hide_newer_functions(std::array{"pthread_clockjoin_np", "pthread_cond_clockwait", "pthread_mutex_clocklock",
                                  "pthread_rwlock_clockrdlock", "pthread_rwlock_clockwrlock",
                                  "sem_clockwait"});
}

void read_settings() {
  is_enabled = !is_setting_on("disable_pthread") && !is_our_own_command();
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
                     {13, "pthread_barrier_wait"},
                     {101, "sem_wait"},
                     {102, "sem_post"},
                     {103, "futex wait"},
                     {104, "futex wake"}});
}

using CallBatch = Batch<12>;

CallBatch& add_routine(CallBatch& batch, uintptr_t function) {
  return batch.event(format::kThreadRoutineType, function)
      .event(format::kThreadRoutineType + format::kLineTypeOffset, function);
}

CallBatch& add_call(CallBatch& batch, Call call) {
  return batch.event(format::kPthreadCallType, static_cast<uint64_t>(call))
      .push_state(format::kForkJoinState);
}

CallBatch& add_number(CallBatch& batch, uint32_t number) {
  return batch.event(named<format::kThreadNumberType>("pthread number"), number);
}

}  // namespace

constinit std::atomic<uint64_t> detail_of_run{0};

Detail read_detail() {
  const OwnWork own;
  if (!own.is_programs_call()) return Detail::kNothing;
  const uint64_t gate = read_gate();
  reading(read_settings);
  const Setting locks("pthread_locks");
  Detail detail = locks.is_on() ? Detail::kEveryCall : Detail::kWaits;
  if (!is_enabled || locks.text() == "0" || gate <= EXTRAE_GATE_CLOSED) detail = Detail::kNothing;
  detail_of_run.store(gate << 8 | static_cast<uint64_t>(detail), std::memory_order_relaxed);
  return detail;
}

bool is_wanted(const OwnWork& own) {
  if (!has_option(EXTRAE_PTHREAD_OPTION) || !own.is_programs_call()) return false;
  reading(read_settings);
  if (is_enabled) naming(name_types);
  return is_enabled;
}

unsigned counters() { return counters_if(has_counters, EXTRAE_PTHREAD_HWC_OPTION); }

bool begin_call(Call call) {
  if (!may_be_recording()) return false;
  const OwnWork own;
  CallBatch batch;
  return is_wanted(own) && add_call(batch, call).write(counters()) != 0;
}

void end_call(uint32_t joined) {
  const OwnWork own;
  CallBatch batch;
  batch.event(format::kPthreadCallType, 0);
  if (joined != 0) add_number(batch, joined);
  write_end(batch.pop_state(), counters());
}

bool begin_creation(NewThread thread) {
  const OwnWork own;
  if (!is_wanted(own)) return false;
  has_created_thread.store(true, std::memory_order_relaxed);
  CallBatch batch;
  add_call(add_routine(batch, thread.function), Call::kCreate);
  return add_number(batch, thread.number).write(counters()) != 0;
}

void end_creation() {
  CallBatch batch;
  write_end(add_routine(batch, 0).event(format::kPthreadCallType, 0).pop_state(), counters());
}

bool begin_routine(NewThread thread) {
  const OwnWork own;
  CallBatch batch;
  add_number(add_routine(batch, thread.function), thread.number);
  return batch.event(named<format::kKernelThreadType>("Kernel thread id"), syscall(SYS_gettid))
             .write(counters()) != 0;
}

void end_routine() {
  CallBatch batch;
  write_end(add_routine(batch, 0), counters());
}

bool announces_only() {
  return !is_enabled && runtime().has_set_options() != 0 && has_option(EXTRAE_PTHREAD_OPTION) &&
         OwnWork().is_programs_call();
}

}  // namespace extrae::modules::pthread

namespace extrae::modules {

// The shells of a job script inherit this module, and must leave no files.
bool follows_children() {
  pthread::reading(pthread::read_settings);
  return pthread::is_enabled && has_option(EXTRAE_PTHREAD_OPTION) &&
         (pthread::has_created_thread.load(std::memory_order_relaxed) || is_under_extrae_run());
}

}  // namespace extrae::modules
