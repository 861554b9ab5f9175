#include "cli/stand_in.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace extrae::cli {
namespace {

constexpr int kOwnArguments = 3;

void discard_standard_output() {
  const int nothing = open("/dev/null", O_WRONLY);
  if (nothing < 0 || nothing == STDOUT_FILENO) return;
  dup2(nothing, STDOUT_FILENO);
  close(nothing);
}

}  // namespace

void stand_in_if_asked(int& argc, char**& argv) {
  if (argc <= kOwnArguments + 1 || std::string_view(argv[1]) != "stand-in") return;
  sigset_t signals;
  sigemptyset(&signals);
  static_cast<void>(signal(SIGCHLD, SIG_DFL));
  const pid_t child = fork();
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &signals, nullptr);
    discard_standard_output();
    argv[kOwnArguments] = argv[0];
    argv += kOwnArguments;
    argc -= kOwnArguments;
    return;
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
    std::fprintf(stderr, "extrae: %s\n", argv[3]);
  // A shell stops its script after Ctrl-C only if the program died of it. The other signals, such as those of
  // the program's timers, stay blocked.
  sigaddset(&signals, SIGINT);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  _exit(static_cast<int>(std::strtol(argv[2], nullptr, 10)));
}

}  // namespace extrae::cli
