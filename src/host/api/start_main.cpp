// The C library's own call of exit, when main returns, goes past the wrapper in exit.cpp. Where it has no
// hook for that either, as musl and glibc 2.17 have not, the shared runtime puts itself around main.
#include <dlfcn.h>

#include "host/runtime/exit_hooks.h"

namespace {

using Main = int (*)(int count, char** arguments, char** environment);

constinit Main program_main = nullptr;

int run_main(int count, char** arguments, char** environment) {
  const int status = program_main(count, arguments, environment);
  extrae::runtime::before_exit_call();
  return status;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the C library's name
extern "C" [[gnu::visibility("default")]] int __libc_start_main(Main main, int count, char** arguments,
                                                                void* init, void* fini, void* loader_fini,
                                                                void* stack_end) {
  // musl has not run our constructors yet, and takes fewer arguments.
  auto* next = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  program_main = main;
  return next(extrae::runtime::has_thread_destructors() ? main : run_main, count, arguments, init, fini,
              loader_fini, stack_end);
}
