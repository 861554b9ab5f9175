#include "host/modules/openmp/gomp/adapters.h"

#include <alloca.h>

#include <climits>
#include <memory>
#include <tuple>

#include "host/modules/openmp/gomp/llvm_runtime.h"
#include "host/modules/openmp/gomp/routing.h"

namespace extrae::modules::gomp {
namespace {

constexpr int kMostActiveLevels = 255;

// LLVM's runtime skips a loop that counts down in an unsigned 64-bit variable, so it gets a signed one.
template <size_t Unsigned, size_t Signed, typename... Rest>
bool start_loop(bool is_upward, uint64_t start, uint64_t end, uint64_t step, Rest... rest) {
  const auto start_unsigned = reinterpret_cast<bool (*)(int, uint64_t, uint64_t, uint64_t, Rest...)>(
      llvm_runtime.functions[Unsigned]);
  if (is_upward) return start_unsigned(1, start, end, step, rest...);
  if (start <= end) return start_unsigned(1, 0, 0, 1, rest...);
  if (static_cast<int64_t>(start) > static_cast<int64_t>(end)) {
    return reinterpret_cast<bool (*)(uint64_t, uint64_t, uint64_t, Rest...)>(llvm_runtime.functions[Signed])(
        start, end, step, rest...);
  }
  // No signed loop crosses 2^63, so this one is handed out as a single chunk.
  if (!start_unsigned(1, 0, 1, 1, rest...)) return false;
  *std::get<sizeof...(rest) - 2>(std::tuple(rest...)) = start;
  *std::get<sizeof...(rest) - 1>(std::tuple(rest...)) = start + (((start - end - 1) / -step) + 1) * step;
  return true;
}

// For an undeferred task, LLVM's runtime does not make the firstprivate copies that need code, as objects do.
void create_task(void (*body)(void*), void* data, void (*copy)(void*, void*), long size, long alignment,
                 bool is_deferred, unsigned flags, void** dependences, int priority, void* event) {
  if (is_deferred || copy == nullptr) {
    announce_body(reinterpret_cast<uintptr_t>(body));
    llvm_runtime.call("GOMP_task", body, data, copy, size, alignment, int{is_deferred}, flags, dependences,
                      priority, event);
    return;
  }
  size_t room = size + alignment;
  void* copies = alloca(room);
  copy(std::align(alignment, size, copies, room), data);
  announce_body(reinterpret_cast<uintptr_t>(body));
  llvm_runtime.call("GOMP_task", body, copies, nullptr, size, alignment, 0, flags, dependences, priority,
                    event);
}

// To libgomp a lock of zeros is a free one, and programs rely on it. LLVM's runtime keeps a lock in 32 bits.
template <size_t Init, size_t Acquire>
int acquire_lock(uint32_t* lock) {
  if (__atomic_load_n(lock, __ATOMIC_ACQUIRE) == 0) [[unlikely]] {
    uint64_t fresh = 0;
    uint32_t zero = 0;
    reinterpret_cast<void (*)(void*)>(llvm_runtime.functions[Init])(&fresh);
    __atomic_compare_exchange_n(lock, &zero, static_cast<uint32_t>(fresh), false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
  }
  return reinterpret_cast<int (*)(void*)>(llvm_runtime.functions[Acquire])(lock);
}

// A hard pause would make LLVM's runtime forget its settings and the tool.
int pause() {
  constexpr int kSoft = 1;
  if (llvm_runtime.call<int>("omp_get_level") > 0) return -1;
  llvm_runtime.call<int>("omp_pause_resource_all", kSoft);
  return 0;
}

int get_active_levels() {
  return std::min(llvm_runtime.call<int>("omp_get_max_active_levels"), kMostActiveLevels);
}

int get_nested() {
  return get_active_levels() > std::max(1, llvm_runtime.call<int>("omp_get_active_level")) ? 1 : 0;
}

// gfortran passes integers of 4 or 8 bytes by reference. LLVM's runtime knows only the first kind.
int narrowed(const int64_t* value) { return static_cast<int>(std::clamp<int64_t>(*value, INT_MIN, INT_MAX)); }

template <size_t Function>
int call_narrowed(const int64_t* value) {
  return reinterpret_cast<int (*)(int)>(llvm_runtime.functions[Function])(narrowed(value));
}

void set_wide_schedule(const int* kind, const int64_t* chunk) {
  llvm_runtime.call("omp_set_schedule", *kind, narrowed(chunk));
}

template <typename Integer>
void get_fortran_schedule(unsigned* kind, Integer* chunk) {
  const Controls controls = read_controls(llvm_runtime);
  *kind = controls.schedule & ~kMonotonic;
  *chunk = controls.chunk;
}

consteval size_t at(Entry entry) { return entry.index(); }

}  // namespace

void install_adapters(Runtime& adapted) {
#define EXTRAE_ADAPT_LOOP(schedule, ...)                                                                 \
  adapted.install("GOMP_loop_ull_" schedule "_start",                                                    \
                  start_loop<at("GOMP_loop_ull_" schedule "_start"), at("GOMP_loop_" schedule "_start"), \
                             __VA_ARGS__ __VA_OPT__(, ) uint64_t*, uint64_t*>)
  EXTRAE_ADAPT_LOOP("static", uint64_t);
  EXTRAE_ADAPT_LOOP("dynamic", uint64_t);
  EXTRAE_ADAPT_LOOP("guided", uint64_t);
  EXTRAE_ADAPT_LOOP("nonmonotonic_dynamic", uint64_t);
  EXTRAE_ADAPT_LOOP("nonmonotonic_guided", uint64_t);
  EXTRAE_ADAPT_LOOP("ordered_static", uint64_t);
  EXTRAE_ADAPT_LOOP("ordered_dynamic", uint64_t);
  EXTRAE_ADAPT_LOOP("ordered_guided", uint64_t);
  EXTRAE_ADAPT_LOOP("runtime");
  EXTRAE_ADAPT_LOOP("nonmonotonic_runtime");
  EXTRAE_ADAPT_LOOP("maybe_nonmonotonic_runtime");
  EXTRAE_ADAPT_LOOP("ordered_runtime");
  adapted.install("GOMP_task", create_task);
  install_taskloops(adapted);

#define EXTRAE_ADAPT_C_AND_FORTRAN(name, ...) \
  adapted.install(name, __VA_ARGS__), adapted.install(name "_", __VA_ARGS__)
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_set_lock", acquire_lock<at("omp_init_lock"), at("omp_set_lock")>);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_test_lock", acquire_lock<at("omp_init_lock"), at("omp_test_lock")>);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_set_nest_lock",
                             acquire_lock<at("omp_init_nest_lock"), at("omp_set_nest_lock")>);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_test_nest_lock",
                             acquire_lock<at("omp_init_nest_lock"), at("omp_test_nest_lock")>);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_pause_resource", pause);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_pause_resource_all", pause);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_get_max_active_levels", get_active_levels);
  EXTRAE_ADAPT_C_AND_FORTRAN("omp_get_nested", get_nested);

  adapted.install("omp_get_schedule_", get_fortran_schedule<int32_t>);
  adapted.install("omp_get_schedule_8_", get_fortran_schedule<int64_t>);
  adapted.install("omp_set_schedule_8_", set_wide_schedule);
  adapted.install("omp_set_num_threads_8_", call_narrowed<at("omp_set_num_threads")>);
  adapted.install("omp_set_dynamic_8_", call_narrowed<at("omp_set_dynamic")>);
  adapted.install("omp_set_nested_8_", call_narrowed<at("omp_set_nested")>);
  adapted.install("omp_set_max_active_levels_8_", call_narrowed<at("omp_set_max_active_levels")>);
  adapted.install("omp_get_team_size_8_", call_narrowed<at("omp_get_team_size")>);
  adapted.install("omp_get_ancestor_thread_num_8_", call_narrowed<at("omp_get_ancestor_thread_num")>);
}

}  // namespace extrae::modules::gomp
