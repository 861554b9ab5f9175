// The watcher's process: it takes requests, polls, and ends with the last process that it watches.
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <ctime>
#include <map>
#include <optional>

#include "shared/platform/clock.h"
#include "shared/platform/text.h"
#include "shared/platform/watcher_socket.h"
#include "tools/extrae/verbs.h"
#include "tools/extrae/watch/slow_calls.h"

namespace extrae::cli {
namespace {

constexpr uint64_t kShortestPauseNs = 2'000'000;
constexpr uint64_t kUsualPauseNs = 50'000'000;
constexpr uint64_t kLongestPauseNs = 500'000'000;

// It has what the thread that started it had, which may be a single processor and a real-time priority. The
// signals that end a service come to the watcher too, and it must outlast the program.
void leave_the_program_alone() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE})
    static_cast<void>(signal(number, SIG_IGN));
  static_cast<void>(signal(SIGCHLD, SIG_DFL));
  prctl(PR_SET_NAME, "extrae-watch");
  std::filesystem::current_path("/");
  cpu_set_t all_processors;
  std::memset(&all_processors, 0xFF, sizeof all_processors);
  sched_setaffinity(0, sizeof all_processors, &all_processors);
  const sched_param ordinary{};
  sched_setscheduler(0, SCHED_OTHER, &ordinary);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

uint64_t own_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

class Watcher {
 public:
  explicit Watcher(int listener) : listener_(listener) {
    sockaddr_un place{};
    socklen_t size = sizeof place - 1;
    if (getsockname(listener, reinterpret_cast<sockaddr*>(&place), &size) != 0 || place.sun_family != AF_UNIX)
      throw UsageError("watch is for the runtime; set EXTRAE_SNAPSHOT_ON, or see extrae top");
    address_.name.assign({&place.sun_path[1]});
  }

  void run() {
    for (;;) {
      accept_clients();
      for (Client& client : clients_) read_request(client);
      const uint64_t pause_ns = poll_processes();
      answer();
      std::erase_if(groups_, [&](const auto& entry) { return clients_.empty() && !entry.second.has_work(); });
      if (groups_.empty() && clients_.empty() && stop_listening()) return;
      wait(pause_ns);
    }
  }

 private:
  struct Client {
    int connection;
    bool is_same_user;
    std::optional<uint64_t> ending_file{};  // once it has said so
    bool is_new = true;
  };

  // A program that has dropped its privileges still ends as a client of its watcher.
  void accept_clients() {
    for (int connection = 0; (connection = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK)) >= 0;) {
      ucred peer{};
      socklen_t size = sizeof peer;
      const bool is_known = getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
      if (is_known && (peer.uid == geteuid() || geteuid() == 0)) {
        clients_.push_back({connection, peer.uid == geteuid()});
      } else {
        close(connection);
      }
    }
  }

  void read_request(Client& client) {
    if (client.ending_file) return;
    std::string text(4 * platform::Path::kCapacity, '\0');
    const ssize_t size = recv(client.connection, text.data(), text.size(), 0);
    if (size < 0 && errno == EAGAIN) return;
    std::string_view words(text.data(), std::max<ssize_t>(size, 0));
    const auto word = [&] { return std::string(platform::take_item(words, '\0')); };
    const auto number = [&] { return platform::number_in(word()); };
    const std::string kind = word();
    if (kind == "end") {
      client.ending_file = number();
      return;
    }
    if (kind == "watch" && client.is_same_user) {
      const std::string raw_file = word();
      const WatchSettings settings{word(), word(), number(), number(), number()};
      groups_.try_emplace(settings, settings).first->second.add(raw_file);
    }
    close(std::exchange(client.connection, -1));
  }

  // Returns the pause until the next time. While nothing is written, polls take at most 1% of a processor.
  uint64_t poll_processes() {
    const uint64_t cpu_before_ns = own_cpu_ns();
    uint64_t longest_ns = kLongestPauseNs;
    uint64_t bytes = 0;
    for (auto& [settings, group] : groups_) {
      group.poll();
      longest_ns = std::min(longest_ns, group.longest_pause_ns());
      bytes += group.bytes_written();
    }
    const bool is_idle = std::exchange(bytes_written_, bytes) == bytes;
    const uint64_t wanted_ns = std::max(kUsualPauseNs, is_idle ? 100 * (own_cpu_ns() - cpu_before_ns) : 0);
    // After a burst, the next is likely.
    pause_ns_ = std::max(std::min({wanted_ns, longest_ns, pause_ns_ + pause_ns_ / 8}), kShortestPauseNs);
    for (auto& [settings, group] : groups_) {
      for (const Client& client : clients_) {
        if (client.ending_file && client.is_new) group.end(*client.ending_file);
      }
      group.advance();
    }
    return pause_ns_;
  }

  void answer() {
    const bool is_awaited =
        std::ranges::any_of(groups_, [](const auto& entry) { return entry.second.is_awaited(); });
    const uint64_t now_ns = platform::monotonic_ns();
    const bool shows_life = now_ns >= next_sign_of_life_ns_;
    if (shows_life) next_sign_of_life_ns_ = now_ns + 1'000'000'000;
    for (Client& client : clients_) {
      if (!client.ending_file) continue;
      client.is_new = false;
      if (is_awaited) {
        if (shows_life) send(client.connection, "", 1, 0);
        continue;
      }
      for (auto& [settings, group] : groups_) tell(client, group.take_untold());
      close(std::exchange(client.connection, -1));
    }
    std::erase_if(clients_, [](const Client& client) { return client.connection < 0; });
  }

  static void tell(const Client& client, std::string_view lines) {
    while (!lines.empty()) {
      const size_t size = lines.find('\n') + 1;
      send(client.connection, lines.data(), size, 0);
      lines.remove_prefix(size);
    }
  }

  // False if a process has connected just before. It then listens again, unless another watcher does by now.
  bool stop_listening() {
    shutdown(listener_, SHUT_RDWR);
    accept_clients();
    close(listener_);
    if (clients_.empty()) return true;
    listener_ = platform::listen_as_watcher(address_);
    return false;
  }

  void wait(uint64_t pause_ns) const {
    std::vector<pollfd> waited{{listener_, POLLIN, 0}};
    for (const Client& client : clients_)
      waited.push_back({client.ending_file ? -1 : client.connection, POLLIN, 0});
    for (const auto& [settings, group] : groups_) waited.push_back({group.descriptor(), POLLIN, 0});
    ::poll(waited.data(), waited.size(), static_cast<int>(pause_ns / 1'000'000));
  }

  int listener_;
  platform::WatcherAddress address_;
  std::vector<Client> clients_;
  std::map<WatchSettings, SlowCalls> groups_;
  uint64_t bytes_written_ = 0;
  uint64_t pause_ns_ = kShortestPauseNs;
  uint64_t next_sign_of_life_ns_ = 0;
};

}  // namespace

int watch() {
  Watcher watcher(STDOUT_FILENO);
  leave_the_program_alone();
  watcher.run();
  return kDone;
}

}  // namespace extrae::cli
