#include "host/modules/support/c_library.h"

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

namespace extrae::modules {

[[gnu::visibility("default")]] int add_exit_handler(void (*handler)(void*), void* context,
                                                    void* library) __asm__("__cxa_atexit");

// After a module that came by dlopen, RTLD_NEXT does not search the libraries that it depends on.
void* find_next_definition(const char* name) {
  if (void* found = dlsym(RTLD_NEXT, name)) return found;
  void* c_library = dlopen("libc.so", RTLD_LAZY | RTLD_NOLOAD);
  return c_library != nullptr ? dlsym(c_library, name) : nullptr;
}

// It follows fifteen words and the descriptor.
pid_t read_child_of(const FILE* stream) {
  pid_t child = 0;
  std::memcpy(&child, reinterpret_cast<const char*>(stream) + 15 * sizeof(void*) + sizeof(int), sizeof child);
  return child;
}

void call_at_exit(void (*handler)(int status, void* unused)) {
  const auto call = [](void* own) { reinterpret_cast<decltype(handler)>(own)(EXIT_FAILURE, nullptr); };
  add_exit_handler(call, reinterpret_cast<void*>(handler), nullptr);
}

void find_runtimes_storage() {}

bool is_runtimes_storage_preallocated() { return true; }

}  // namespace extrae::modules
