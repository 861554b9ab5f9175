#include "host/modules/openmp/gomp/routing.h"

#include <pthread.h>
#include <unistd.h>

#include "host/modules/openmp/gomp/adapters.h"
#include "host/modules/openmp/gomp/imports.h"
#include "host/modules/openmp/gomp/llvm_runtime.h"
#include "host/modules/openmp/gomp/own_libgomp.h"
#include "host/modules/support/untraced.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/library_function.h"

namespace extrae::modules::gomp {

constinit Runtime own_libgomp;
constinit Runtime llvm_runtime;
constinit std::array<std::atomic<void*>, kEntryPoints.size()> targets{};
constinit std::array<std::atomic<uintptr_t>, 256> checked_bodies{};
constinit std::atomic<void (*)(uintptr_t)> body_listener{nullptr};

namespace {

// `started` publishes the next two.
constinit pthread_once_t started = PTHREAD_ONCE_INIT;
constinit bool has_llvm = false;
constinit Runtime adapted_llvm;
constinit std::atomic<bool> has_left_llvm{false};
constinit std::atomic<uint64_t> checked_loads{0};
constinit thread_local bool is_loading_libgomp = false;

void find_functions(void* library, Runtime& runtime) {
  for (size_t entry = 0; entry < kEntryPoints.size(); ++entry)
    platform::find_in(library, kEntryPoints[entry].name.data(), runtime.functions[entry]);
}

void say_unless_disabled(platform::TextParts reason) {
  if (!Setting("disable_omp").is_on()) say_why_untraced(reason);
}

void say_what_is_lacking(size_t entry, const char* importer) {
  say_unless_disabled({"OpenMP is not traced: ", importer, " needs ", kEntryPoints[entry].name,
                       ", which LLVM's runtime does not support, so it runs on its own libgomp",
                       "; build it with clang or flang to trace it"});
}

bool is_lacking(size_t entry) { return adapted_llvm.functions[entry] == nullptr; }

void combine_runtimes() {
  const bool has_places = own_libgomp.call<int>("omp_get_num_places") > 0;
  for (size_t entry = 0; entry < kEntryPoints.size(); ++entry) {
    const auto& [name, route] = kEntryPoints[entry];
    // Without places, libgomp reports none and LLVM's runtime one.
    const bool is_own = route == Route::kOwn || route == Route::kTimer ||
                        (!has_places && name.find("_place") != std::string_view::npos);
    if (is_own) {
      adapted_llvm.functions[entry] = own_libgomp.functions[entry];
    } else if (route != Route::kLacking) {
      adapted_llvm.functions[entry] = llvm_runtime.functions[entry];
    }
  }
  install_adapters(adapted_llvm);
}

void send_calls_to(const Runtime& runtime) {
  for (size_t entry = 0; entry < kEntryPoints.size(); ++entry)
    targets[entry].store(runtime.functions[entry], std::memory_order_release);
}

// The status and the words are the loader's, which would have stopped the program in the same case.
[[noreturn]] void stop_for_missing(std::string_view what) {
  platform::warn({"symbol lookup error: the program needs ", what, ", which was not found"});
  _exit(127);
}

void find_body_listener() {
  void (*listener)(uintptr_t) = nullptr;
  platform::find_in(RTLD_DEFAULT, "extrae_openmp_note_body", listener);
  forget_loader_error();
  body_listener = listener;
}

void start() {
  const platform::QuietSection quiet;
  void* own = nullptr;
  void* llvm = nullptr;
  bool is_too_old = false;
  platform::FixedText<400> obstacle;
  call_untraced([&] {
    is_loading_libgomp = true;
    own = open_own_libgomp();
    is_loading_libgomp = false;
    if (own == nullptr) stop_for_missing("libgomp.so.1");
    find_functions(own, own_libgomp);
    // Some distributions install LLVM's runtime under libgomp's name.
    const bool is_llvms = dlsym(own, "__kmpc_fork_call") != nullptr;
    // Such a libgomp does not tell how it binds threads.
    is_too_old = !is_llvms && dlsym(own, "omp_get_num_places") == nullptr;
    if (!is_llvms && !is_too_old) {
      llvm = open_llvm_runtime();
      // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread
      if (llvm == nullptr) obstacle.assign({dlerror()});
    }
    if (llvm != nullptr) find_functions(llvm, llvm_runtime);
    forget_loader_error();
  });
  if (llvm != nullptr) {
    combine_runtimes();
    checked_loads = count_loads();
    const std::optional<Import> lacking = find_import(is_lacking);
    has_llvm = !lacking;
    if (lacking) say_what_is_lacking(lacking->entry, lacking->importer);
  } else if (is_too_old) {
    say_unless_disabled({"OpenMP is not traced: the program's libgomp is older than that of gcc 6"});
  } else if (!obstacle.empty()) {
    say_unless_disabled(
        {"OpenMP is not traced: ",
         "it needs LLVM's runtime (Debian: libomp5), so the program runs on its own libgomp: ", obstacle});
  }
  if (has_llvm) {
    call_untraced(start_llvm_runtime);
    call_untraced(find_body_listener);
  }
  send_calls_to(has_llvm ? adapted_llvm : own_libgomp);
}

void leave_llvm(size_t lacking, const char* importer) {
  if (has_left_llvm.exchange(true)) return;
  body_listener = nullptr;
  if (llvm_runtime.call<int>("omp_get_level") == 0) write_controls(own_libgomp, read_controls(llvm_runtime));
  for (size_t entry = 0; entry < kEntryPoints.size(); ++entry) {
    if (kEntryPoints[entry].route != Route::kLock) targets[entry] = nullptr;
  }
  const platform::QuietSection quiet;
  say_what_is_lacking(lacking, importer);
}

// libgomp reads its variables and binds the first thread when it is loaded. A launcher that merely inherits
// this library in LD_PRELOAD must not be bound.
[[gnu::constructor]] void on_load() {
  if (find_user_of_libgomp()) pthread_once(&started, start);
}

}  // namespace

void* choose_target(size_t entry) {
  // libgomp's constructor may call its own functions, and the loader gives it ours.
  if (is_loading_libgomp) return dlsym(open_own_libgomp(), kEntryPoints[entry].name.data());
  pthread_once(&started, start);
  if (has_llvm && is_lacking(entry)) {
    leave_llvm(entry, "the program");
  } else if (has_llvm && (!has_left_llvm || kEntryPoints[entry].route == Route::kLock ||
                          llvm_runtime.call<int>("omp_get_level") > 0)) {
    return adapted_llvm.functions[entry];
  }
  if (own_libgomp.functions[entry] == nullptr) stop_for_missing(kEntryPoints[entry].name);
  return own_libgomp.functions[entry];
}

void check_new_libraries() {
  pthread_once(&started, start);
  if (!has_llvm || has_left_llvm) return;
  const uint64_t loads = count_loads();
  if (loads == checked_loads) return;
  if (const std::optional<Import> lacking = find_import(is_lacking))
    leave_llvm(lacking->entry, lacking->importer);
  checked_loads = loads;
}

}  // namespace extrae::modules::gomp
