#include "tools/extrae/group_signals.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace extrae::cli {
namespace {

// It ends when its parent closes the socket.
[[noreturn]] void answer_questions(int socket) {
  prctl(PR_SET_NAME, "signal-watch");  // or `pkill extrae` would pass for a signal to the group
  dup2(socket, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  for (int number = 0; recv(STDIN_FILENO, &number, sizeof number, 0) > 0;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, number);
    const timespec patience{.tv_sec = 0, .tv_nsec = 100'000'000};
    const bool has_got = sigtimedwait(&asked, nullptr, &patience) == number;
    send(STDIN_FILENO, &has_got, sizeof has_got, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

GroupSignals::GroupSignals() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  child_ = fork();
  if (child_ == 0) answer_questions(ends[1]);
  socket_ = ends[0];
  close(ends[1]);
}

GroupSignals::~GroupSignals() {
  if (socket_ >= 0) close(socket_);
  if (child_ > 0) waitpid(child_, nullptr, 0);
}

bool GroupSignals::got(int number) const {
  bool has_got = false;
  if (send(socket_, &number, sizeof number, MSG_NOSIGNAL) > 0) recv(socket_, &has_got, sizeof has_got, 0);
  return has_got;
}

}  // namespace extrae::cli
