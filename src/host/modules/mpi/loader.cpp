#include "host/modules/mpi/loader.h"

#include <dlfcn.h>

#include <atomic>
#include <cerrno>

#include "host/modules/mpi/bindings.h"
#include "host/modules/support/runtime.h"
#include "shared/platform/iteration.h"

// Null unless MPI was loaded with the program.
// NOLINTNEXTLINE(readability-identifier-naming): MPI's name
extern "C" [[gnu::weak, gnu::visibility("default")]] int PMPI_Get_version(int* version, int* subversion);

namespace extrae::mpi {
namespace {

using modules::warn;

struct Flavour {
  const char* name;
  const char* abi_symbol;  // a symbol that its mpi.h makes part of the ABI
};
constexpr std::array kFlavours{Flavour{"openmpi", "ompi_mpi_comm_world"}, Flavour{"mpich", "MPIR_Dup_fn"}};

// Threads that race store the same values. They are published with the recorder.
constinit std::atomic<void*> mpi_library{nullptr};
constinit std::atomic<bool> has_tool{false};

Dl_info place_of(const void* address) {
  Dl_info place{};
  dladdr(address, &place);
  return place;
}

// Copies the path, since dlopen must not be called from the loader's callback.
bool find_loaded_library(size_t index, platform::Path& path) {
  return platform::search_objects([&](const dl_phdr_info& library) {
    if (index == 0) path.assign({library.dlpi_name});
    return index-- == 0;
  });
}

// An interpreter opens MPI in a scope of its own, where RTLD_NEXT does not look. Handles stay open, since we
// keep pointers into their libraries.
void* find_hidden(const char* name) {
  void* next = dlsym(RTLD_NEXT, name);
  // Such a scope may have a tool ahead of MPI, which we have since made global.
  void* mpi = mpi_library.load(std::memory_order_relaxed);
  const bool may_pass_tool = PMPI_Get_version == nullptr && mpi != nullptr && next == dlsym(mpi, name);
  if (next != nullptr && !may_pass_tool) return next;
  platform::Path path;
  for (size_t index = 1; find_loaded_library(index, path); ++index) {
    void* library = dlopen(path.data(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* symbol = dlsym(library, name);
    const bool is_ours =
        symbol != nullptr &&
        place_of(symbol).dli_fbase == place_of(dlsym(library, "Extrae_set_tracing_tasks")).dli_fbase;
    if (symbol != nullptr && !is_ours) return symbol;
    dlclose(library);
  }
  return next;
}

Recorder open_recorder(const Flavour& flavour) {
  const std::string_view own = place_of(&kFlavours).dli_fname;
  platform::Path path;
  path.assign({{own.data(), own.rfind('/') + 1}, "libextrae_mpi_", flavour.name, ".so"});
  void* library = dlopen(path.data(), RTLD_NOW);
  if (library != nullptr) return reinterpret_cast<Recorder>(dlsym(library, kRecorderSymbol));
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread
  warn({"MPI calls are not recorded, as this install has no recorder for the program's MPI: ", dlerror()});
  return nullptr;
}

// Null if the process has none.
void* open_mpi_library() {
  const char* path = place_of(find_hidden("PMPI_Get_version")).dli_fname;
  // A recorder links no MPI, and takes its symbols from the one that is here.
  void* library = path != nullptr ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) : nullptr;
  if (library != nullptr && mpi_library.exchange(library, std::memory_order_relaxed) == nullptr)
    hide_missing_functions(library);
  return library;
}

Recorder find_recorder() {
  void* library = open_mpi_library();
  has_tool.store(library != nullptr && is_any_taken_by_tool(library), std::memory_order_relaxed);
  for (const Flavour& flavour : kFlavours) {
    if (library != nullptr && dlsym(library, flavour.abi_symbol) != nullptr) return open_recorder(flavour);
  }
  warn({"MPI calls are not recorded: the program's MPI has the ABI of neither Open MPI nor MPICH"});
  return nullptr;
}

// The program sees neither errno nor a text of dlerror from our lookups.
class Lookup {
 public:
  Lookup() = default;
  ~Lookup() {
    dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps the text for each thread
    errno = saved_errno_;
  }
  Lookup(const Lookup&) = delete;
  Lookup& operator=(const Lookup&) = delete;

 private:
  int saved_errno_ = errno;
};

// The program may ask which functions exist before it calls any.
[[gnu::constructor]] void on_load() {
  if (PMPI_Get_version == nullptr) return;
  const Lookup lookup;
  open_mpi_library();
}

[[gnu::destructor]] void on_unload() {
  if (modules::is_gate_open()) warn_of_direct_calls();
}

}  // namespace

Function find_real(const char* name) {
  const Lookup lookup;
  void* symbol = find_hidden(name);
  if (symbol == nullptr) warn({"the program calls an MPI function that none of its libraries has: ", name});
  return reinterpret_cast<Function>(symbol);
}

Recorder load_recorder() {
  const Lookup lookup;
  const Recorder recorder = find_recorder();
  return recorder != nullptr ? recorder : [](Invocation& invocation) { return forward(invocation); };
}

Binding binding_of_profiling_name(const char* name) {
  if (!has_tool.load(std::memory_order_relaxed)) return Binding::kProfiling;
  const Lookup lookup;
  return is_taken_by_tool(mpi_library.load(std::memory_order_relaxed), name + 1) ? Binding::kC
                                                                                 : Binding::kBesideTool;
}

}  // namespace extrae::mpi
