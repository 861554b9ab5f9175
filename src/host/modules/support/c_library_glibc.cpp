#include "host/modules/support/c_library.h"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "host/modules/support/untraced.h"

namespace extrae::modules {

// Takes the number of a library and an offset in its thread-local variables.
[[gnu::visibility("default")]] void* find_in_thread(const size_t* place) __asm__("__tls_get_addr");

namespace {

// The second publishes the first.
constinit std::atomic<uintptr_t> first_distance{0};
constinit std::atomic<size_t> runtimes_number{0};

// From the calling thread's descriptor to its copy of that library's variables.
uintptr_t distance_to_storage(size_t library) {
  const std::array<size_t, 2> place{library, 0};
  return reinterpret_cast<uintptr_t>(find_in_thread(place.data())) - pthread_self();
}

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
  size_t number = 0;
  if (runtimes_number != 0 || dladdr1(&runtime(), &unused, &library, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(library, RTLD_DI_TLS_MODID, &number) != 0 || number == 0)
    return;
  first_distance = distance_to_storage(number);
  runtimes_number = number;
}

// Only then is the distance the same in every thread. RTLD_DI_TLS_DATA would not do, since some releases of
// glibc give null for preallocated storage too until the thread has asked for it.
bool is_runtimes_storage_preallocated() {
  return runtimes_number != 0 && distance_to_storage(runtimes_number) == first_distance;
}

}  // namespace extrae::modules
