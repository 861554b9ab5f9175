#include "shared/platform/watcher_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "shared/platform/diagnostics.h"
#include "shared/platform/file_system.h"
#include "shared/platform/guarded_file.h"
#include "shared/platform/process_facts.h"

namespace extrae::platform {
namespace {

int fail(int descriptor, int error) {
  close(descriptor);
  errno = error;
  return -1;
}

int open_socket(const WatcherAddress& address, int (*attach)(int, const sockaddr*, socklen_t)) {
  const std::string_view name = address.name;
  sockaddr_un place{.sun_family = AF_UNIX, .sun_path = {}};
  std::memcpy(&place.sun_path[1], name.data(), name.size());
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name.size());
  const int descriptor =
      move_out_of_the_way(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (descriptor < 0 || attach(descriptor, reinterpret_cast<sockaddr*>(&place), size) == 0) return descriptor;
  return fail(descriptor, errno);
}

}  // namespace

WatcherAddress watcher_address(const char* directory, std::string_view run_id) {
  struct stat status{};
  stat(directory, &status);
  std::array<char, 512> buffer{};
  std::string_view groups = read_line("/proc/self/cgroup", buffer);
  groups = {groups.data(), std::min(groups.size(), groups.find("/task_"))};  // Slurm has one for each rank
  WatcherAddress address{.name = {}, .user = geteuid()};
  const std::array<uint64_t, 4> numbers{status.st_dev, status.st_ino, pid_namespace_id(), address.user};
  uint64_t key = 0;
  for (const std::string_view part :
       {std::string_view(reinterpret_cast<const char*>(numbers.data()), sizeof numbers), groups, run_id}) {
    for (const char byte : part) key = (key ^ static_cast<unsigned char>(byte)) * 0x100000001B3;  // FNV-1a
  }
  address.name.assign({"extrae-watch-1-", decimal(key)});
  return address;
}

int listen_as_watcher(const WatcherAddress& address) {
  const int descriptor = open_socket(address, bind);
  return descriptor < 0 || listen(descriptor, 4096) == 0 ? descriptor : fail(descriptor, errno);
}

int connect_to_watcher(const WatcherAddress& address) {
  const int descriptor = open_socket(address, connect);
  ucred peer{};
  socklen_t size = sizeof peer;
  const bool is_ours =
      descriptor < 0 ||
      (getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == address.user);
  return is_ours ? descriptor : fail(descriptor, EACCES);
}

bool send_to_watcher(int connection, std::string_view request) {
  const bool is_sent = send(connection, request.data(), request.size(), MSG_NOSIGNAL) > 0;
  close(connection);
  return is_sent;
}

bool wait_for_watcher(int connection, uint64_t file_id) {
  constexpr int kPatienceMs = 30'000;
  pollfd answer{.fd = connection, .events = POLLIN, .revents = 0};
  FixedText<1024> text;
  text.assign({"end", {&kWordEnd, 1}, decimal(file_id)});
  ssize_t size = send(connection, text.c_str(), std::string_view(text).size() + 1, MSG_NOSIGNAL);
  while (size > 0) {
    const int ready = poll(&answer, 1, kPatienceMs);
    if (ready < 0 && errno == EINTR) continue;
    size = ready > 0 ? recv(connection, text.data(), decltype(text)::kCapacity, 0) : -1;
    if (size > 1) relay({text.c_str(), static_cast<size_t>(size)});
  }
  close(connection);
  return size == 0;
}

}  // namespace extrae::platform
