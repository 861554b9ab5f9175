// The symbols that the program calls instead of MPI's.
//
// A Fortran routine only announces itself and goes on to MPI's own, which converts the handles and calls the
// C function by its MPI_ or PMPI_ name. That call is the one recorded, so all bindings share one logic. Other
// calls by a PMPI_ name pass untouched.
#include <algorithm>
#include <atomic>

#include "modules/mpi/loader.h"
#include "modules/support/runtime.h"

namespace extrae::mpi {
namespace {

constexpr int kFailure = 1;  // MPI_SUCCESS is 0 everywhere

struct Symbol {
  const char* name;
  CallId id;
  Binding binding;
  std::atomic<Function> real{nullptr};
};

// Stored with release once it is loaded. Threads that race find the same one.
constinit std::atomic<Recorder> loaded_recorder{nullptr};

[[gnu::noinline]] bool resolve(Symbol& symbol) {
  const Function real = find_real(symbol.name);
  if (real == nullptr) return false;
  if (loaded_recorder.load(std::memory_order_acquire) == nullptr)
    loaded_recorder.store(load_recorder(), std::memory_order_release);
  symbol.real.store(real, std::memory_order_release);
  return true;
}

[[gnu::noinline]] int enter(Symbol& symbol, Invocation& invocation) {
  if (symbol.real.load(std::memory_order_acquire) == nullptr && !resolve(symbol)) return kFailure;
  invocation.real = symbol.real.load(std::memory_order_relaxed);
  invocation.id = symbol.id;
  invocation.binding = symbol.binding;
  return loaded_recorder.load(std::memory_order_acquire)(invocation);
}

}  // namespace

#define EXTRAE_MPI_ENTRY(function, id, binding)                                                          \
  extern "C" [[gnu::visibility("default")]] int function(Word a, Word b, Word c, Word d, Word e, Word f, \
                                                         Word g, Word h, Word i, Word j, Word k, Word l, \
                                                         Word m) {                                       \
    constinit static Symbol symbol{#function, CallId::id, Binding::binding};                             \
    Invocation invocation;                                                                               \
    invocation.arguments = {a, b, c, d, e, f, g, h, i, j, k, l, m};                                      \
    invocation.call_site = __builtin_return_address(0);                                                  \
    return enter(symbol, invocation);                                                                    \
  }
#define EXTRAE_MPI_ENTRIES(name, fortran_name, ...)              \
  EXTRAE_MPI_ENTRY(MPI_##name, k##name, kC)                      \
  EXTRAE_MPI_ENTRY(PMPI_##name, k##name, kProfiling)             \
  EXTRAE_MPI_ENTRY(mpi_##fortran_name##_, k##name, kFortran)     \
  EXTRAE_MPI_ENTRY(mpi_##fortran_name##_f08_, k##name, kFortran) \
  EXTRAE_MPI_ENTRY(mpi_##fortran_name##_f08ts_, k##name, kFortran)

EXTRAE_MPI_CALLS(EXTRAE_MPI_ENTRIES)

extern "C" [[gnu::visibility("default")]] void Extrae_set_tracing_tasks(unsigned from, unsigned to) {
  const unsigned last = modules::runtime().get_task_count() - 1;
  const unsigned task = modules::runtime().get_task_id();
  if (task < std::min({from, to, last}) || task > std::max(from, to)) {
    Extrae_shutdown();
  } else if (Extrae_is_recording() == 0) {
    Extrae_restart();
  }
}

// NOLINTNEXTLINE(readability-identifier-naming): Fortran's name
extern "C" [[gnu::visibility("default")]] void extrae_set_tracing_tasks_(const unsigned* from,
                                                                         const unsigned* to) {
  Extrae_set_tracing_tasks(*from, *to);
}

}  // namespace extrae::mpi
