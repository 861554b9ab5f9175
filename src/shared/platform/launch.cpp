#include "shared/platform/launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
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

#include "shared/platform/clone.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/exec.h"
#include "shared/platform/guarded_file.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/newer_kernels.h"
#include "shared/platform/pages.h"
#include "shared/platform/process_facts.h"

namespace extrae::platform {
namespace {

// A child of the host's would send it SIGCHLD and turn up in its wait(). A clone with no exit signal does
// neither, but would become an ordinary child by exec. So such a clone, the launcher, starts the program.
// Both share the host's memory and a running thread's state in the C library, so they call only the kernel.
struct Launcher {
  Command command{};
  Path file;
  std::array<char*, 8> environment{};
  int progress = -1;  // the program's stdout, or -1
  int messages = -1;  // its stderr, or -1 if it is to be detached
  pid_t program = 0;  // 0 if it did not start
  bool has_exec_failed = false;
  bool stays = false;  // as the parent of a detached program
  // The launcher shares the thread's errno, so the thread waits for this to be 0. The kernel also clears it.
  std::atomic<pid_t> is_starting{1};
  alignas(16) std::array<char, size_t{128} * 1024> stack;
  alignas(16) std::array<char, size_t{128} * 1024> stack_until_exec;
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

// -1 stands for /dev/null.
bool give_descriptor(long number, long descriptor) {
  if (descriptor < 0) descriptor = syscall(SYS_openat, long{AT_FDCWD}, "/dev/null", long{O_RDWR});
  return descriptor == number || syscall(SYS_dup3, descriptor, number, 0L) >= 0;
}

[[gnu::noinline]] bool prepare_for_exec(const Launcher& launcher) {
  if (!give_descriptor(STDOUT_FILENO, launcher.progress) ||
      !give_descriptor(STDERR_FILENO, launcher.messages) ||
      !give_descriptor(STDIN_FILENO, launcher.command.program_file)) {
    return false;
  }
  close_descriptors_from(STDERR_FILENO + 1);
  if (launcher.messages < 0) syscall(SYS_setsid);
  reset_signal_handlers(SIGTERM);  // which ends the program with its parent, even if the host ignores it
  const uint64_t no_signals = 0;
  syscall(SYS_rt_sigprocmask, long{SIG_SETMASK}, &no_signals, nullptr, sizeof no_signals);
  return true;
}

int run_program(void* argument) {
  Launcher& launcher = *static_cast<Launcher*>(argument);
  if (prepare_for_exec(launcher))
    syscall(SYS_execve, launcher.file.c_str(), launcher.command.arguments, launcher.environment.data());
  launcher.has_exec_failed = true;
  return 127;
}

bool wait_for_success(pid_t child) {
  int status = 0;
  while (syscall(SYS_wait4, long{child}, &status, long{__WALL}, nullptr) < 0 && errno == EINTR) {
  }
  return status == 0;
}

void spawn(Launcher& launcher) {
  auto& stack = launcher.stack_until_exec;
  const pid_t child =
      start_clone(run_program, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launcher);
  if (child < 0) return;
  if (launcher.has_exec_failed) {
    wait_for_success(child);
  } else {
    launcher.program = child;
  }
}

// It shares the host's descriptors only until the program has started: with copies, a file that another
// thread closes meanwhile would stay open and locked.
int run_launcher(void* argument) {
  Launcher& launcher = *static_cast<Launcher*>(argument);
  syscall(SYS_set_tid_address, &launcher.is_starting);
  syscall(SYS_prctl, long{PR_SET_PDEATHSIG}, long{SIGKILL}, 0L, 0L, 0L);
  const std::array<uint64_t, 4> default_action{};
  syscall(SYS_rt_sigaction, long{SIGCHLD}, default_action.data(), nullptr, sizeof(uint64_t));
  spawn(launcher);
  if (launcher.program == 0 || launcher.messages < 0) return 0;
  if (syscall(SYS_close_range, 0L, long{UINT32_MAX}, kCloseInOwnTable) != 0 &&
      syscall(SYS_unshare, long{CLONE_FILES}) == 0)
    close_descriptors_from(0);
  launcher.is_starting = 0;
  syscall(SYS_futex, &launcher.is_starting, long{FUTEX_WAKE}, 1L);
  return wait_for_success(launcher.program) ? 0 : 1;
}

// Every orphan becomes the child of process 1, so there the launcher stays as the program's parent. It sleeps
// until it is killed, and holds nothing of the host's but its memory.
int run_lasting_launcher(void* argument) {
  Launcher& launcher = *static_cast<Launcher*>(argument);
  syscall(SYS_set_tid_address, &launcher.is_starting);
  const std::array<uint64_t, 4> leave_no_zombies{reinterpret_cast<uintptr_t>(SIG_IGN)};
  syscall(SYS_rt_sigaction, long{SIGCHLD}, leave_no_zombies.data(), nullptr, sizeof(uint64_t));
  spawn(launcher);
  close_descriptors_from(0);
  syscall(SYS_chdir, "/");
  syscall(SYS_setsid);
  launcher.is_starting = 0;
  syscall(SYS_futex, &launcher.is_starting, long{FUTEX_WAKE}, 1L);
  for (const uint64_t all_signals = UINT64_MAX;;)
    syscall(SYS_rt_sigsuspend, &all_signals, sizeof all_signals);
}

// Returns the process whose end tells that of the program, or 0.
pid_t start(Launcher& launcher) {
  const HostGuard guard;  // none of the host's handlers may run in the launcher
  char* const stack = launcher.stack.data() + launcher.stack.size();
  const pid_t clone = launcher.stays
                          ? start_clone(run_lasting_launcher, stack, CLONE_VM, &launcher)
                          : start_clone(run_launcher, stack, CLONE_VM | CLONE_FS | CLONE_FILES, &launcher);
  if (clone < 0) {
    spawn(launcher);  // emulators allow only the usual kinds of clone
    return launcher.messages >= 0 ? launcher.program : 0;
  }
  while (launcher.is_starting != 0) syscall(SYS_futex, &launcher.is_starting, long{FUTEX_WAIT}, 1L, nullptr);
  return clone;
}

// The earlier one's program has ended, or will with the last process that it serves.
void replace_lasting_launcher(pid_t process, Launcher* launcher) {
  constinit static pid_t earlier_process = 0;
  constinit static Launcher* earlier = nullptr;
  // After a fork into another namespace, the id is not that of a launcher.
  const bool is_there = earlier != nullptr && syscall(SYS_wait4, long{earlier_process}, nullptr,
                                                      static_cast<long>(WNOHANG | __WCLONE), nullptr) == 0;
  if (is_there && syscall(SYS_kill, long{earlier_process}, long{SIGKILL}) == 0) {
    wait_for_success(earlier_process);
    free_pages(earlier, sizeof *earlier);
  }
  earlier_process = process;
  earlier = launcher;
}

LaunchResult launch(const Command& command, int messages, int companions_output = -1) {
  auto* launcher = create_in_pages<Launcher>();
  if (launcher == nullptr) return LaunchResult::kNotStarted;
  launcher->progress = companions_output;
  launcher->stays = companions_output >= 0 && this_process_id() == 1;
  launcher->command = command;
  launcher->messages = messages;
  launcher->environment = program_environment();
  if (messages >= 0 && has_standard_error() && isatty(STDERR_FILENO) != 0) launcher->progress = STDERR_FILENO;
  const char* name = command.program_file >= 0 ? "/proc/self/fd/0" : command.arguments[0];
  const pid_t child = find_program(name, launcher->file) == 0 ? start(*launcher) : 0;
  if (launcher->stays && child != 0) {
    replace_lasting_launcher(child, launcher);
    return launcher->program != 0 ? LaunchResult::kSucceeded : LaunchResult::kNotStarted;
  }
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

// A subreaper would adopt the program, and so is none for that moment.
bool launch_companion(const Command& command, int descriptor) {
  const QuietSection quiet;
  int is_subreaper = 0;
  syscall(SYS_prctl, long{PR_GET_CHILD_SUBREAPER}, &is_subreaper, 0L, 0L, 0L);
  if (is_subreaper != 0) syscall(SYS_prctl, long{PR_SET_CHILD_SUBREAPER}, 0L, 0L, 0L, 0L);
  const LaunchResult result = launch(command, -1, descriptor);
  if (is_subreaper != 0) syscall(SYS_prctl, long{PR_SET_CHILD_SUBREAPER}, 1L, 0L, 0L, 0L);
  return result == LaunchResult::kSucceeded;
}

}  // namespace extrae::platform
