#include "platform/launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "platform/host_guard.h"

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

int spawn(const char* const* arguments, int output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&child, arguments[0], &actions, &attributes,
                                 const_cast<char* const*>(arguments), helper_environment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

void own_directory(Path& directory) {
  Dl_info library{};
  std::array<char, 4096> resolved{};
  const bool found = dladdr(reinterpret_cast<void*>(&own_directory), &library) != 0 &&
                     library.dli_fname != nullptr && realpath(library.dli_fname, resolved.data()) != nullptr;
  directory.assign({found ? before_last(resolved.data(), '/') : ""});
}

LaunchResult launch_and_wait(const char* const* arguments) {
  const QuietSection quiet;  // signals stay deliverable: this may take long, and Ctrl-C must work
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {.error = errno};
  pid_t child = 0;
  LaunchResult result{.error = spawn(arguments, ends[1], child)};
  close(ends[1]);
  if (result.error == 0) {
    // The child first: a fork on another thread may hold the pipe open for ever. Its answer is short.
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    char first = 0;
    result.answered = fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 && read(ends[0], &first, 1) == 1;
  }
  close(ends[0]);
  return result;
}

}  // namespace extrae::platform
