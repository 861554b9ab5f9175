#include "host/modules/openmp/gomp/llvm_runtime.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include "host/modules/openmp/gomp/llvm_environment.h"
#include "host/modules/support/untraced.h"
#include "shared/platform/fixed_text.h"
#include "shared/platform/library_function.h"

namespace extrae::modules::gomp {
namespace {

// Only the first start and a forked child use these, and never two threads at once.
using SetDefaults = void (*)(const char*);
constinit SetDefaults set_defaults = nullptr;
constinit char** llvm_environment = nullptr;
constinit char** programs_environment = nullptr;
constinit cpu_set_t programs_cpus{};
constinit bool knows_cpus = false;

constinit thread_local Controls controls_at_fork;

// LLVM's runtime takes its settings from the environment, and the usable CPUs from the calling thread, which
// libgomp may have bound to the first place.
void prepare_start() {
  programs_environment = environ;
  if (llvm_environment != nullptr) environ = llvm_environment;
  const int places = own_libgomp.call<int>("omp_get_num_places");
  knows_cpus = sched_getaffinity(0, sizeof programs_cpus, &programs_cpus) == 0;
  if (!knows_cpus || places == 0) return;
  cpu_set_t usable = programs_cpus;
  for (int place = 0; place < places; ++place) {
    const cpu_set_t cpus = cpus_of_place(place);
    CPU_OR(&usable, &usable, &cpus);
  }
  sched_setaffinity(0, sizeof usable, &usable);
}

void finish_start() {
  llvm_runtime.call<int>("omp_get_max_threads");  // The first such call completes its start.
  // Its first nestable lock is all zeros, which the adapters take for one that was never initialized.
  uint64_t first_lock = 0;
  llvm_runtime.call("omp_init_nest_lock", &first_lock);
  forget_loader_error();
  environ = programs_environment;
  cpu_set_t cpus{};
  if (knows_cpus && sched_getaffinity(0, sizeof cpus, &cpus) == 0 && !CPU_EQUAL(&cpus, &programs_cpus))
    sched_setaffinity(0, sizeof programs_cpus, &programs_cpus);
  // This file only serves to detect a second runtime, and would outlive a crash or an exec.
  for (const char* directory : {"/dev/shm", "/tmp"}) {
    platform::FixedText<96> file;
    file.assign(
        {directory, "/__KMP_REGISTERED_LIB_", platform::decimal(getpid()), "_", platform::decimal(getuid())});
    if (unlink(file.c_str()) == 0) break;
  }
}

void prepare_start_in_child() {
  // LLVM 19 fails an assertion if the default schedule of the parent was guided.
  constexpr unsigned kGuided = 3;
  if (set_defaults != nullptr && (read_controls(own_libgomp).schedule & ~kMonotonic) == kGuided)
    set_defaults("OMP_SCHEDULE=dynamic");
  prepare_start();
}

void finish_start_in_child() {
  call_untraced([] {
    finish_start();
    write_controls(llvm_runtime, controls_at_fork);
  });
}

}  // namespace

// A process must not have two, so one that it has already comes first, such as Intel's.
void* open_llvm_runtime() {
  Dl_info present{};
  const void* function = dlsym(RTLD_DEFAULT, "__kmpc_fork_call");
  const bool is_present = function != nullptr && dladdr(function, &present) != 0;
  void* library = dlopen(is_present ? present.dli_fname : "libomp.so.5", RTLD_LAZY);
  // Only Debian and its relatives give the name a number.
  if (library == nullptr) library = dlopen("libomp.so", RTLD_LAZY);
  if (library != nullptr) platform::find_in(library, "kmp_set_defaults", set_defaults);
  return library;
}

// That runtime starts afresh in a fork handler, which it registers between these two.
void start_llvm_runtime() {
  llvm_environment = make_llvm_environment();
  pthread_atfork(nullptr, nullptr, prepare_start_in_child);
  prepare_start();
  finish_start();
  adapt_to_forked_child(llvm_environment);
  pthread_atfork([] { call_untraced([] { controls_at_fork = read_controls(llvm_runtime); }); }, nullptr,
                 finish_start_in_child);
}

Controls read_controls(const Runtime& runtime) {
  Controls controls{.threads = runtime.call<int>("omp_get_max_threads"),
                    .is_dynamic = runtime.call<int>("omp_get_dynamic"),
                    .active_levels = runtime.call<int>("omp_get_max_active_levels")};
  runtime.call("omp_get_schedule", &controls.schedule, &controls.chunk);
  return controls;
}

void write_controls(const Runtime& runtime, const Controls& controls) {
  runtime.call("omp_set_num_threads", controls.threads);
  runtime.call("omp_set_dynamic", controls.is_dynamic);
  runtime.call("omp_set_max_active_levels", controls.active_levels);
  runtime.call("omp_set_schedule", controls.schedule, controls.chunk);
}

cpu_set_t cpus_of_place(int place) {
  std::array<int, CPU_SETSIZE> ids{};
  cpu_set_t cpus{};
  const auto count = static_cast<size_t>(own_libgomp.call<int>("omp_get_place_num_procs", place));
  if (count > ids.size()) return cpus;
  own_libgomp.call("omp_get_place_proc_ids", place, ids.data());
  for (size_t index = 0; index < count; ++index) CPU_SET(ids[index], &cpus);
  return cpus;
}

}  // namespace extrae::modules::gomp
