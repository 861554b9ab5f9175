// The symbols that the program calls instead of MPI's.
//
// A Fortran routine only announces itself and goes on to MPI's own, which converts the handles and calls the
// C function by its MPI_ or PMPI_ name. That call is the one recorded, so all bindings share one logic. Other
// calls by a PMPI_ name are recorded only behind another tool, which passes the program's calls on that way.
#include <algorithm>
#include <atomic>
#include <string_view>

#include "host/modules/mpi/loader.h"
#include "host/modules/mpi/symbols.h"
#include "host/modules/support/runtime.h"

namespace extrae::mpi {
namespace {

constexpr int kFailure = 1;  // MPI_SUCCESS is 0 everywhere

#define EXTRAE_MPI_PARAMETERS(name, fortran_name, forms, family, value, state, kind, parameters) \
  std::string_view(parameters),
constexpr std::array kParameters{EXTRAE_MPI_CALLS(EXTRAE_MPI_PARAMETERS)};

// Copying only the words that a C function has makes its entry point shorter. A Fortran routine has more.
template <CallId Id, Binding Language>
[[gnu::always_inline]] inline Arguments used_words(Arguments words) {
  constexpr auto kCount = std::ranges::count(kParameters[static_cast<size_t>(Id)], ' ') + 1;
  if (Language != Binding::kFortran) std::fill(words.begin() + kCount, words.end(), 0);
  return words;
}

struct Symbol {
  const char* name;
  std::atomic<Form> form;  // final once `real` is stored, with release
  std::atomic<Function> real{nullptr};
};

// Stored with release once it is loaded. Threads that race find the same one.
constinit std::atomic<Recorder> loaded_recorder{nullptr};

[[gnu::noinline]] bool resolve(Symbol& symbol) {
  const Function real = find_real(symbol.name);
  if (real == nullptr) return false;
  if (loaded_recorder.load(std::memory_order_acquire) == nullptr)
    loaded_recorder.store(load_recorder(), std::memory_order_release);
  Form form = symbol.form.load(std::memory_order_relaxed);
  if (form.binding == Binding::kProfiling) form.binding = binding_of_profiling_name(symbol.name);
  symbol.form.store(form, std::memory_order_relaxed);
  symbol.real.store(real, std::memory_order_release);
  return true;
}

[[gnu::noinline]] int enter(Symbol& symbol, Invocation& invocation) {
  if (symbol.real.load(std::memory_order_acquire) == nullptr && !resolve(symbol)) return kFailure;
  invocation.real = symbol.real.load(std::memory_order_relaxed);
  invocation.form = symbol.form.load(std::memory_order_relaxed);
  return loaded_recorder.load(std::memory_order_acquire)(invocation);
}

}  // namespace

#define EXTRAE_MPI_SYMBOL(function, id, binding, has_large_counts)                                       \
  extern "C" [[gnu::visibility("default")]] int function(Word a, Word b, Word c, Word d, Word e, Word f, \
                                                         Word g, Word h, Word i, Word j, Word k, Word l, \
                                                         Word m, Word n) {                               \
    constinit static Symbol symbol{#function, Form{CallId::id, Binding::binding, has_large_counts}};     \
    Invocation invocation;                                                                               \
    invocation.arguments =                                                                               \
        used_words<CallId::id, Binding::binding>({a, b, c, d, e, f, g, h, i, j, k, l, m, n});            \
    invocation.call_site = __builtin_return_address(0);                                                  \
    return enter(symbol, invocation);                                                                    \
  }

EXTRAE_MPI_CALLS(EXTRAE_MPI_SYMBOLS)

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
