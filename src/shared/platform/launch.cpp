#include "shared/platform/launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "shared/platform/diagnostics.h"
#include "shared/platform/guarded_file.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/pages.h"

// glibc's other name for clone. ThreadSanitizer takes any call by the usual one for a fork, and then dies.
extern "C" int bare_clone(int (*start)(void*), void* stack, int flags, void* argument,
                          ...) __asm__("__clone");

namespace extrae::platform {
namespace {

// A child of the host's would send it SIGCHLD and turn up in its wait(). A clone with no exit signal does
// neither, but would become an ordinary child by exec. So such a clone, the launcher, starts the program.
struct Launcher {
  Command command{};
  int messages = -1;  // the program's stderr, or -1 if it is to be detached
  pid_t program = 0;  // 0 if it did not start
  // The launcher shares the thread's errno, so the thread waits for this to be 0. The kernel also clears it.
  std::atomic<pid_t> is_starting{1};
  alignas(16) std::array<char, size_t{256} * 1024> stack;
};

// Only what our programs read: a preloaded tracer, above all, must not follow us there.
std::array<char*, 8> program_environment() {
  std::array<char*, 8> kept{};
  size_t count = 0;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    for (const char* name : {"TMPDIR=", "MPI2PRV_TMP_DIR=", "TZ=", "LD_LIBRARY_PATH="}) {
      if (std::string_view(*entry).starts_with(name) && count + 1 < kept.size()) kept[count++] = *entry;
    }
  }
  return kept;
}

// Returns the path to run.
const char* choose_descriptors(const Launcher& launcher, posix_spawn_file_actions_t& actions) {
  const auto give = [&](int number, int descriptor) {
    if (descriptor >= 0) {
      posix_spawn_file_actions_adddup2(&actions, descriptor, number);
    } else {
      posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
    }
  };
  const bool shows_progress = launcher.messages >= 0 && has_standard_error() && isatty(STDERR_FILENO) != 0;
  const bool is_open_file = launcher.command.program_file >= 0;
  give(STDOUT_FILENO, shows_progress ? STDERR_FILENO : -1);
  give(STDERR_FILENO, launcher.messages);
  give(STDIN_FILENO, launcher.command.program_file);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  return is_open_file ? "/proc/self/fd/0" : launcher.command.arguments[0];
}

void spawn(Launcher& launcher) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const char* path = choose_descriptors(launcher, actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGTERM);  // which ends the program with its parent, even if the host ignores it
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                            (launcher.messages < 0 ? POSIX_SPAWN_SETSID : 0));
  if (posix_spawnp(&launcher.program, path, &actions, &attributes,
                   const_cast<char**>(launcher.command.arguments), program_environment().data()) != 0) {
    launcher.program = 0;
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
}

// Past the C library, whose state the launcher shares with a running thread.
bool wait_for_success(pid_t child) {
  int status = 0;
  while (syscall(SYS_wait4, long{child}, &status, long{__WALL}, nullptr) < 0 && errno == EINTR) {
  }
  return status == 0;
}

// It shares the host's descriptors only until the program has started: with copies, a file that another
// thread closes meanwhile would stay open and locked.
int run_launcher(void* argument) {
  Launcher& launcher = *static_cast<Launcher*>(argument);
  syscall(SYS_prctl, long{PR_SET_PDEATHSIG}, long{SIGKILL}, 0L, 0L, 0L);
  // Past the C library: a sanitizer keeps the host's handlers in that memory, and would drop this one.
  const std::array<uint64_t, 4> default_action{};
  syscall(SYS_rt_sigaction, long{SIGCHLD}, default_action.data(), nullptr, sizeof(uint64_t));
  spawn(launcher);
  if (launcher.program == 0 || launcher.messages < 0) return 0;
  syscall(SYS_close_range, 0L, long{UINT32_MAX}, long{CLOSE_RANGE_UNSHARE});
  launcher.is_starting = 0;
  syscall(SYS_futex, &launcher.is_starting, long{FUTEX_WAKE}, 1L);
  return wait_for_success(launcher.program) ? 0 : 1;
}

// Returns the process whose end tells that of the program, or 0.
pid_t start(Launcher& launcher) {
  const HostGuard guard;  // none of the host's handlers may run in the launcher
  const pid_t clone =
      bare_clone(run_launcher, launcher.stack.end(), CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_CHILD_CLEARTID,
                 &launcher, nullptr, nullptr, &launcher.is_starting);
  if (clone < 0) {
    spawn(launcher);  // emulators allow only the usual kinds of clone
    return launcher.messages >= 0 ? launcher.program : 0;
  }
  while (launcher.is_starting != 0) syscall(SYS_futex, &launcher.is_starting, long{FUTEX_WAIT}, 1L, nullptr);
  return clone;
}

LaunchResult launch(const Command& command, int messages) {
  auto* launcher = create_in_pages<Launcher>();
  if (launcher == nullptr) return LaunchResult::kNotStarted;
  launcher->command = command;
  launcher->messages = messages;
  const pid_t child = start(*launcher);
  LaunchResult result =
      child == 0 || wait_for_success(child) ? LaunchResult::kSucceeded : LaunchResult::kFailed;
  if (launcher->program == 0) result = LaunchResult::kNotStarted;
  free_pages(launcher, sizeof *launcher);
  return result;
}

}  // namespace

void own_directory(Path& directory) {
  Dl_info library{};
  std::array<char, 4096> resolved{};
  const bool found = dladdr(reinterpret_cast<void*>(&own_directory), &library) != 0 &&
                     library.dli_fname != nullptr && realpath(library.dli_fname, resolved.data()) != nullptr;
  directory.assign({found ? before_last(resolved.data(), '/') : ""});
}

LaunchResult launch_and_wait(const Command& command, Messages& messages) {
  const QuietSection quiet;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return LaunchResult::kNotStarted;
  for (int& end : ends) end = move_out_of_the_way(end);
  const LaunchResult result = launch(command, ends[1]);
  std::array<char, 512> part{};
  for (ssize_t size = 0; (size = read(ends[0], part.data(), part.size())) > 0;)
    messages.append({{part.data(), static_cast<size_t>(size)}});
  for (const int end : ends) close(end);
  return result;
}

bool launch_detached(const Command& command) {
  const QuietSection quiet;
  return launch(command, -1) == LaunchResult::kSucceeded;
}

}  // namespace extrae::platform
