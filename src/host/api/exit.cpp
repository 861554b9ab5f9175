// The one function of the C library that the runtime wraps; runtime/exit_hooks.h says why.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "host/runtime/exit_hooks.h"

// It is weak, so that a program's own wins, and in a fully static link the C library's.
extern "C" [[gnu::weak, gnu::visibility("default")]] void exit(int status) noexcept {
  extrae::runtime::before_exit_call();
  if (auto* next = reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))) next(status);
  _exit(status);
}
