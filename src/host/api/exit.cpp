// Wraps exit; runtime/exit_hooks.h says why.
#include <dlfcn.h>
#include <unistd.h>

#include "host/runtime/exit_hooks.h"

// It is weak, so that a program's own wins, and in a fully static link the C library's. It has another name
// here because the C libraries differ in how they declare it.
// NOLINTNEXTLINE(misc-use-internal-linkage): it is exported under that name
[[gnu::weak, gnu::visibility("default")]] void wrapper_of_exit(int status) __asm__("exit");

void wrapper_of_exit(int status) {
  extrae::runtime::before_exit_call();
  if (auto* next = reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))) next(status);
  _exit(status);
}
