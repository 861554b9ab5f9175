// The OMPT tool: turns the OpenMP runtime's callbacks into constructs.
#include <omp-tools.h>
#include <pthread.h>

#include <atomic>
#include <optional>

#include "host/modules/openmp/constructs.h"
#include "host/modules/openmp/program_code.h"
#include "host/modules/openmp/tasks.h"
#include "host/modules/support/module_hooks.h"
#include "host/modules/support/runtime.h"

namespace extrae::modules::openmp {
namespace {

// By number, since headers have either only the first two, or those as deprecated.
constexpr int kAnyBarrier = 1;
constexpr int kAnyImplicitBarrier = 2;
constexpr int kBarrierOfParallel = 9;
constexpr int kBarrierOfTeams = 10;

void begin_or_end(ompt_scope_endpoint_t endpoint, Construct construct, const Details& details = {}) {
  if (endpoint != ompt_scope_end) begin(construct, details);
  if (endpoint != ompt_scope_begin) end(construct);
}

// gcc's code does not tell the runtime where a single ends, so it lasts until what cannot be inside one.
void end_worksharing() {
  for (const Construct open : {Construct::kSingle, Construct::kSections, Construct::kLoop}) end(open);
}

// Outside a parallel region the workers run none of the program's code.
constinit std::atomic<unsigned> workers{0};
constinit ompt_get_parallel_info_t get_parallel_info = nullptr;

unsigned count_idle_workers() {
  ompt_data_t* region = nullptr;
  int team_size = 0;
  for (int level = 0; get_parallel_info(level, &region, &team_size) != 0; ++level) {
    if (team_size > 1) return 0;
  }
  return workers;
}

void on_thread_begin(ompt_thread_t kind, ompt_data_t* thread) {
  thread->value = kind;
  if (kind != ompt_thread_worker) return;
  ++workers;
  begin_worker();
}

void on_thread_end(ompt_data_t* thread) {
  if (thread->value == ompt_thread_worker) --workers;
  end_thread();
}

void on_parallel_begin(ompt_data_t* /*task*/, const ompt_frame_t* /*frame*/, ompt_data_t* region,
                       unsigned /*threads*/, int /*flags*/, const void* code) {
  const void* call = caller_of_forwarder(code);
  const void* body = take_outlined_body();
  region->ptr = const_cast<void*>(body != nullptr ? body : call);
  begin(Construct::kParallel, {.code = call});
}

void on_parallel_end(ompt_data_t* /*region*/, ompt_data_t* /*task*/, int /*flags*/, const void* /*code*/) {
  end(Construct::kBody);
  end(Construct::kParallel);
}

void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t* region, ompt_data_t* /*task*/,
                      unsigned /*threads*/, unsigned /*index*/, int flags) {
  if ((flags & ompt_task_initial) != 0) return;
  begin_or_end(endpoint, Construct::kBody,
               {.code = region != nullptr ? region->ptr : nullptr, .subject = code_of(Construct::kParallel)});
}

std::optional<Construct> construct_of(ompt_work_t work) {
  switch (work) {
    case ompt_work_sections: return Construct::kSections;
    case ompt_work_single_executor: return Construct::kSingle;
    case ompt_work_taskloop: return Construct::kTaskloop;
    case ompt_work_single_other:
    case ompt_work_distribute:
    case ompt_work_scope: return std::nullopt;
    default: return Construct::kLoop;
  }
}

void on_work(ompt_work_t work, ompt_scope_endpoint_t endpoint, ompt_data_t* /*region*/, ompt_data_t* /*task*/,
             uint64_t /*count*/, const void* code) {
  const std::optional<Construct> construct = construct_of(work);
  const bool is_taskloop = construct == Construct::kTaskloop;
  if (!is_taskloop) end_worksharing();
  if (!construct) return;
  const bool is_wanted = !is_taskloop || (is_recording() && settings().taskloops);
  if (is_taskloop && endpoint != ompt_scope_end) {
    const void* body = take_outlined_body();
    if (is_wanted) code = body != nullptr ? body : program_code(code);
  }
  begin_or_end(endpoint, *construct, {.code = code, .is_wanted = is_wanted});
}

void on_masked(ompt_scope_endpoint_t endpoint, ompt_data_t* /*region*/, ompt_data_t* /*task*/,
               const void* /*code*/) {
  begin_or_end(endpoint, Construct::kMasked);
}

// The runtime tells a worker that a region's last barrier is over only when the next region starts. So the
// body ends on arrival there: a worker is then idle, and the primary thread joins.
void begin_barrier(int kind, const void* code) {
  end_worksharing();
  const bool is_vague = kind == kAnyBarrier || kind == kAnyImplicitBarrier;
  const bool is_last =
      kind == kBarrierOfParallel || kind == kBarrierOfTeams ||
      (is_vague && (code == nullptr || caller_of_forwarder(code) == code_of(Construct::kBody)));
  if (!is_last) {
    begin(Construct::kBarrier);
    return;
  }
  end(Construct::kBody);
  if (is_open(Construct::kParallel)) begin(Construct::kJoin);
}

void on_sync_region(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t* /*region*/,
                    ompt_data_t* /*task*/, const void* code) {
  if (kind == ompt_sync_region_reduction) return;
  if (kind == ompt_sync_region_taskwait) {
    begin_or_end(endpoint, Construct::kTaskwait);
  } else if (kind == ompt_sync_region_taskgroup) {
    begin_or_end(endpoint, Construct::kTaskgroup);
  } else if (endpoint == ompt_scope_begin) {
    begin_barrier(kind, code);
  } else {
    end(Construct::kBarrier);
    end(Construct::kJoin);
  }
}

void on_sync_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t* /*region*/,
                  ompt_data_t* /*task*/, const void* /*code*/) {
  if (kind == ompt_sync_region_taskgroup) begin_or_end(endpoint, Construct::kTaskgroupWait);
}

Lock lock_of(ompt_mutex_t kind) {
  if (kind == ompt_mutex_ordered) return Lock::kOrdered;
  return kind == ompt_mutex_critical || kind == ompt_mutex_atomic ? Lock::kCritical : Lock::kExplicit;
}

bool is_test(ompt_mutex_t kind) { return kind == ompt_mutex_test_lock || kind == ompt_mutex_test_nest_lock; }

// A test that fails has no further callback, so one is shown only once it has succeeded.
void on_mutex_acquire(ompt_mutex_t kind, unsigned /*hint*/, unsigned /*implementation*/,
                      ompt_wait_id_t /*lock*/, const void* code) {
  if (!is_test(kind)) await_lock(lock_of(kind), code);
}

void on_mutex_acquired(ompt_mutex_t kind, ompt_wait_id_t /*lock*/, const void* code) {
  if (is_test(kind)) await_lock(lock_of(kind), code);
  acquire_lock(lock_of(kind), true);
}

void on_mutex_released(ompt_mutex_t kind, ompt_wait_id_t /*lock*/, const void* /*code*/) {
  release_lock(lock_of(kind));
}

void on_nest_lock(ompt_scope_endpoint_t endpoint, ompt_wait_id_t /*lock*/, const void* /*code*/) {
  if (endpoint == ompt_scope_begin) acquire_lock(Lock::kExplicit, false);
}

int initialize(ompt_function_lookup_t lookup, int /*device*/, ompt_data_t* /*tool*/) {
  const auto set_callback = reinterpret_cast<ompt_set_callback_t>(lookup("ompt_set_callback"));
  if (set_callback == nullptr) return 0;
  locate_runtime(reinterpret_cast<const void*>(lookup));
  get_parallel_info = reinterpret_cast<ompt_get_parallel_info_t>(lookup("ompt_get_parallel_info"));
  if (get_parallel_info != nullptr) runtime().add_idle_threads(count_idle_workers);
  pthread_atfork(nullptr, nullptr, [] { workers = 0; });
  bool has_all = true;
  const auto set = [&](ompt_callbacks_t event, auto* callback) {
    has_all = set_callback(event, reinterpret_cast<ompt_callback_t>(callback)) > ompt_set_never && has_all;
  };
  set(ompt_callback_thread_begin, on_thread_begin);
  set(ompt_callback_thread_end, on_thread_end);
  set(ompt_callback_parallel_begin, on_parallel_begin);
  set(ompt_callback_parallel_end, on_parallel_end);
  set(ompt_callback_implicit_task, on_implicit_task);
  set(ompt_callback_work, on_work);
  set(ompt_callback_masked, on_masked);
  set(ompt_callback_sync_region, on_sync_region);
  set(ompt_callback_sync_region_wait, on_sync_wait);
  set(ompt_callback_task_create, on_task_create);
  set(ompt_callback_task_schedule, on_task_schedule);
  set(ompt_callback_mutex_acquire, on_mutex_acquire);
  set(ompt_callback_mutex_acquired, on_mutex_acquired);
  set(ompt_callback_mutex_released, on_mutex_released);
  set(ompt_callback_nest_lock, on_nest_lock);
  if (!has_all && is_recording()) runtime().warn("this OpenMP runtime does not report every construct");
  return 1;
}

}  // namespace
}  // namespace extrae::modules::openmp

void extrae_show_pending_wait() { extrae::modules::openmp::show_pending_wait(); }

// Also while tracing is off: it may start later, and the runtime asks only once.
extern "C" [[gnu::visibility("default")]] ompt_start_tool_result_t* ompt_start_tool(unsigned /*version*/,
                                                                                    const char* /*runtime*/) {
  constinit static ompt_start_tool_result_t tool{
      extrae::modules::openmp::initialize, [](ompt_data_t*) {}, {0}};
  return &tool;
}
