#include "host/modules/support/c_library.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "host/modules/support/untraced.h"

namespace extrae::modules {
namespace {

constinit std::atomic<void*> runtime_library{nullptr};  // it orders nothing

}  // namespace

void* find_next_definition(const char* name) {
  void* found = nullptr;
  // Before glibc 2.36, dlsym gives the oldest version, whose conditions have another layout. A miss
  // allocates.
  if (std::string_view(name).starts_with("pthread_cond_")) {
    call_untraced([&] {
      found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
      forget_loader_error();
    });
  }
  return found != nullptr ? found : dlsym(RTLD_NEXT, name);
}

// It follows the stream and its table of functions.
pid_t read_child_of(const FILE* stream) {
  pid_t child = 0;
  std::memcpy(&child, reinterpret_cast<const char*>(stream + 1) + sizeof(void*), sizeof child);
  return child;
}

void call_at_exit(void (*handler)(int status, void* unused)) { on_exit(handler, nullptr); }

void find_runtimes_storage() {
  Dl_info unused;
  void* library = nullptr;
  if (runtime_library == nullptr && dladdr1(&runtime(), &unused, &library, RTLD_DL_LINKMAP) != 0)
    runtime_library = library;
}

bool is_runtimes_storage_preallocated() {
  void* storage = nullptr;
  return runtime_library != nullptr &&
         dlinfo(runtime_library, RTLD_DI_TLS_DATA, static_cast<void*>(&storage)) == 0 && storage != nullptr;
}

}  // namespace extrae::modules
