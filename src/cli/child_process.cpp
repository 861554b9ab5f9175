#include "cli/child_process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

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

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int wait_and_relay(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received{};
    // One from the terminal has reached the child as well.
    if (sigwaitinfo(&signals, &received) > 0 && received.si_signo != SIGCHLD &&
        received.si_code != SI_KERNEL) {
      kill(child, received.si_signo);
    }
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

CommandResult run_command(const std::vector<std::string>& command,
                          const std::map<std::string, std::string>& environment) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2})
    sigaddset(&signals, number);
  sigset_t original_mask;
  pthread_sigmask(SIG_BLOCK, &signals, &original_mask);
  static_cast<void>(signal(SIGCHLD, SIG_DFL));  // if it were ignored, the status would be thrown away

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command.front().c_str(), nullptr, &attributes, pointers_to(command).data(),
                   pointers_to(changed_environment(environment)).data());
  posix_spawnattr_destroy(&attributes);

  CommandResult result;
  if (error == 0) {
    result.status = wait_and_relay(child, signals);
  } else {
    result = {error == ENOENT ? 127 : 126, std::generic_category().message(error)};
  }
  // What ended the command must not also end the merge.
  const timespec no_wait{};
  while (sigtimedwait(&signals, nullptr, &no_wait) > 0) {
  }
  pthread_sigmask(SIG_SETMASK, &original_mask, nullptr);
  return result;
}

}  // namespace extrae::cli
