#include "offline/read/raw/files/held_directories.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

namespace extrae::raw {
namespace {

// Each takes a descriptor, and a workflow has a directory for each task.
constexpr size_t kMostHeld = 16;

std::mutex held_lock;
std::map<std::filesystem::path, int> held;

}  // namespace

void hold_directory(const std::filesystem::path& directory) {
  const std::scoped_lock holding(held_lock);
  if (held.size() == kMostHeld || held.contains(directory)) return;
  const int descriptor = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  held.emplace(directory, descriptor);
  // The process that deletes may have been stopped.
  for (int wait = 0; wait < 1000 && flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void release_held_directories() {
  const std::scoped_lock holding(held_lock);
  for (const auto& [directory, descriptor] : held) close(descriptor);
  held.clear();
}

}  // namespace extrae::raw
