#include "platform/launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "platform/host_guard.h"
#include "platform/pages.h"

// glibc's other name for clone. ThreadSanitizer takes any call by the usual one for a fork, and then dies.
extern "C" int bare_clone(int (*start)(void*), void* stack, int flags, void* argument,
                          ...) __asm__("__clone");

namespace extrae::platform {
namespace {

// Only what our programs read: a preloaded tracer, above all, must not follow us there.
std::array<char*, 8> helper_environment() {
  std::array<char*, 8> kept{};
  size_t count = 0;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    for (const char* name : {"TMPDIR=", "MPI2PRV_TMP_DIR=", "TZ=", "LD_LIBRARY_PATH="}) {
      if (std::string_view(*entry).starts_with(name) && count + 1 < kept.size()) kept[count++] = *entry;
    }
  }
  return kept;
}

int wait_for(pid_t child, int flags) {
  int status = 0;
  while (waitpid(child, &status, flags) < 0 && errno == EINTR) {
  }
  return status;
}

LaunchResult spawn_and_wait(char* const* arguments) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, helper_environment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return LaunchResult::kNotStarted;
  return wait_for(child, 0) == 0 ? LaunchResult::kSucceeded : LaunchResult::kFailed;
}

// It has signal settings of its own, and shares the host's memory and descriptors: with copies of those, a
// file that another thread closes meanwhile would stay open and locked.
int go_between(void* arguments) {
  // Past the C library: a sanitizer keeps the host's handlers in that memory, and would drop this one.
  const std::array<uint64_t, 4> default_action{};
  syscall(SYS_rt_sigaction, long{SIGCHLD}, default_action.data(), nullptr, sizeof(uint64_t));
  return static_cast<int>(spawn_and_wait(static_cast<char* const*>(arguments)));
}

}  // namespace

void own_directory(Path& directory) {
  Dl_info library{};
  std::array<char, 4096> resolved{};
  const bool found = dladdr(reinterpret_cast<void*>(&own_directory), &library) != 0 &&
                     library.dli_fname != nullptr && realpath(library.dli_fname, resolved.data()) != nullptr;
  directory.assign({found ? before_last(resolved.data(), '/') : ""});
}

// A child of the host's would send it SIGCHLD and turn up in its wait(). A clone with no exit signal does
// neither, but would become an ordinary child by exec, so it starts the program as a child of its own.
LaunchResult launch_and_wait(const char* const* arguments) {
  constexpr size_t kStackSize = size_t{256} * 1024;
  auto* words = const_cast<char**>(arguments);
  auto* stack = static_cast<char*>(allocate_pages(kStackSize));
  if (stack == nullptr) return LaunchResult::kNotStarted;
  // None of the host's handlers may run in the clone. Ctrl-C still works: it ends the program we wait for.
  const HostGuard guard;
  const pid_t helper = bare_clone(go_between, stack + kStackSize, CLONE_VM | CLONE_VFORK | CLONE_FILES,
                                  static_cast<void*>(words));
  const int status = helper > 0 ? wait_for(helper, __WALL) : 0;
  free_pages(stack, kStackSize);
  if (helper < 0) return spawn_and_wait(words);  // emulators allow only the usual kinds of clone
  return WIFEXITED(status) ? static_cast<LaunchResult>(WEXITSTATUS(status)) : LaunchResult::kFailed;
}

void replace_process(const char* const* arguments) {
  // Valgrind would not follow, and so never give its verdict on the host.
  const char* preloaded = secure_getenv("LD_PRELOAD");
  if (preloaded != nullptr && std::string_view(preloaded).find("vgpreload") != std::string_view::npos) return;
  const HostGuard guard;
  // During an exec, threads that share the working directory with this one cannot start others.
  if (unshare(CLONE_FS) != 0) return;
  execve(arguments[0], const_cast<char**>(arguments), helper_environment().data());
}

}  // namespace extrae::platform
