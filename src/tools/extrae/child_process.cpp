#include "tools/extrae/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <system_error>
#include <thread>

#include "shared/platform/exec.h"

namespace extrae::cli {
namespace {

std::vector<std::string> changed_environment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) entries.emplace_back(name).append("=").append(value);
  }
  return entries;
}

sigset_t set_of(std::initializer_list<int> numbers) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : numbers) sigaddset(&signals, number);
  return signals;
}

// It ends when its parent closes the socket.
[[noreturn]] void answer_questions(int socket) {
  prctl(PR_SET_NAME, "signal-watch");  // or `pkill extrae` would pass for a signal to the group
  dup2(socket, STDIN_FILENO);
  platform::close_descriptors_from(STDIN_FILENO + 1);
  for (int number = 0; recv(STDIN_FILENO, &number, sizeof number, 0) > 0;) {
    const sigset_t asked = set_of({number});
    const timespec patience{.tv_sec = 0, .tv_nsec = 100'000'000};
    const bool has_got = sigtimedwait(&asked, nullptr, &patience) == number;
    send(STDIN_FILENO, &has_got, sizeof has_got, MSG_NOSIGNAL);
  }
  _exit(0);
}

// Tells whether a signal was sent to our whole process group, and so has reached the command too. The kernel
// does not say, so we ask a child that does nothing else whether it has the signal pending.
class GroupSignals {
 public:
  // The signals must be blocked, and no thread started yet.
  GroupSignals() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
    child_ = fork();
    if (child_ == 0) answer_questions(ends[1]);
    socket_ = ends[0];
    close(ends[1]);
  }

  ~GroupSignals() {
    if (socket_ >= 0) close(socket_);
    if (child_ > 0) waitpid(child_, nullptr, 0);
  }

  GroupSignals(const GroupSignals&) = delete;
  GroupSignals& operator=(const GroupSignals&) = delete;

  // Call it for each signal that we get. It waits a moment, since timeout(1) signals us before the group.
  bool got(int number) const {
    bool has_got = false;
    if (send(socket_, &number, sizeof number, MSG_NOSIGNAL) > 0) recv(socket_, &has_got, sizeof has_got, 0);
    return has_got;
  }

 private:
  pid_t child_ = -1;
  int socket_ = -1;
};

// Returns an errno, or 0.
int start_child(const std::vector<std::string>& words, const std::vector<std::string>& environment,
                const sigset_t& mask, pid_t& child) {
  platform::Path file;
  if (const int error = platform::find_program(words.front(), file)) return error;
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> variables = pointers_to(environment);
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0) return errno;
  child = fork();
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    platform::reset_signal_handlers(SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &mask, nullptr);
    execve(file.c_str(), arguments.data(), variables.data());
    error = errno;
    _exit(write(report[1], &error, sizeof error) > 0 ? 0 : 127);
  }
  close(report[1]);
  if (read(report[0], &error, sizeof error) > 0) waitpid(child, nullptr, 0);
  close(report[0]);
  return error;
}

void discard_pending(const sigset_t& signals) {
  const timespec no_wait{};
  while (sigtimedwait(&signals, nullptr, &no_wait) > 0) {
  }
}

void relay(int number, pid_t child, const GroupSignals& group) {
  const bool is_for_group = group.got(number);
  if (!is_for_group || getpgid(child) != getpgrp()) kill(child, number);
  // One that was sent to us and then to the group may be pending a second time.
  if (is_for_group) discard_pending(set_of({number}));
}

int wait_and_relay(pid_t child, const sigset_t& signals, const GroupSignals& group) {
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) != child && ended >= 0;) {
    if (ended > 0) continue;  // an orphan
    const int number = sigwaitinfo(&signals, nullptr);
    if (number > 0 && number != SIGCHLD) relay(number, child, group);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

// Helpers such as that of Python's multiprocessing end only when they see that their parent has.
bool has_lasting_children() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    if (std::chrono::steady_clock::now() > deadline) return true;
    std::this_thread::sleep_for(2ms);
  }
  return false;
}

}  // namespace

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

CommandResult run_command(const std::vector<std::string>& command,
                          const std::map<std::string, std::string>& environment,
                          const std::function<void()>& after_end) {
  const sigset_t signals = set_of({SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM});
  sigset_t original_mask;
  pthread_sigmask(SIG_BLOCK, &signals, &original_mask);
  static_cast<void>(signal(SIGCHLD, SIG_DFL));  // if it were ignored, the status would be thrown away

  pid_t child = 0;
  const auto spawn = [&](const std::vector<std::string>& words) {
    return start_child(words, changed_environment(environment), original_mask, child);
  };
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // orphans come to us, so that we can tell if any are left
  std::optional<GroupSignals> group(std::in_place);
  int error = spawn(command);
  if (error == ENOEXEC) {
    // A script with no #! line, which a shell would run.
    std::vector<std::string> words{"/bin/sh", "-c", R"("$0" "$@")"};
    words.insert(words.end(), command.begin(), command.end());
    error = spawn(words);
  }

  CommandResult result;
  if (error == 0) {
    result.status = wait_and_relay(child, signals, *group);
    group.reset();
    after_end();
    result.has_left_children = has_lasting_children();
  } else {
    result = {error == ENOENT ? 127 : 126, false, std::generic_category().message(error)};
  }
  // What ended the command must not also end the merge.
  discard_pending(signals);
  pthread_sigmask(SIG_SETMASK, &original_mask, nullptr);
  return result;
}

}  // namespace extrae::cli
