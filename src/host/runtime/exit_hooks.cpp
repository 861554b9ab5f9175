#include "host/runtime/exit_hooks.h"

#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "host/runtime/ending.h"
#include "host/runtime/module_files.h"
#include "host/runtime/thread_state.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/process_facts.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's and libc's names
extern "C" {
[[gnu::visibility("hidden")]] extern const ElfW(Ehdr) __ehdr_start;
[[gnu::visibility("hidden")]] extern void* __dso_handle;
[[gnu::visibility("default")]] int __cxa_atexit(void (*handler)(void*), void* argument,
                                                void* library) noexcept;
[[gnu::weak, gnu::visibility("default")]] int __cxa_thread_atexit_impl(void (*destructor)(void*),
                                                                       void* object, void* library);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace extrae::runtime {
namespace {

constinit thread_local bool has_destructor_hook = false;
constinit bool are_libraries_ending = false;

bool is_in_main_program() {
  return reinterpret_cast<uintptr_t>(&__ehdr_start) + __ehdr_start.e_phoff == getauxval(AT_PHDR);
}

// The C library frees its record of this hook next, and the heap module must not take that for the program's
// call. The newest exit handler is the first to run.
void on_main_thread_exit(void* /*unused*/) {
  static constinit bool was_untraced = false;
  was_untraced = std::exchange(this_thread.is_untraced, true);
  const auto go_on = [] {
    this_thread.is_untraced = was_untraced;
    begin_exit();
  };
  if (std::atexit(go_on) != 0) go_on();
}

// With no priority, a static runtime's handler comes before the destructors of the program's globals.
[[gnu::constructor]] void add_hooks() {
  const platform::QuietSection quiet;
  // The hook would keep a library from being unloaded, and other threads run it when they merely end.
  has_destructor_hook = has_thread_destructors() && (is_shared_runtime() || is_in_main_program()) &&
                        platform::this_thread_id() == static_cast<uint32_t>(platform::this_process_id()) &&
                        __cxa_thread_atexit_impl(on_main_thread_exit, nullptr, &__dso_handle) == 0;
  // Not atexit: a sanitizer's does not note the library, and would call the handler after a dlclose.
  const auto handler = [](void* /*unused*/) {
    if (!are_libraries_ending) begin_exit();
  };
  __cxa_atexit(handler, nullptr, &__dso_handle);
}

// If the handler comes after this, it is too late, or is for a dlclose.
[[gnu::destructor]] void note_end_of_libraries() { are_libraries_ending = true; }

}  // namespace

bool has_thread_destructors() { return __cxa_thread_atexit_impl != nullptr; }

// The destructor hook is better, since it follows the thread's other thread-local destructors.
void before_exit_call() {
  if (!has_destructor_hook) begin_exit();
}

}  // namespace extrae::runtime
