// What the kernel says about this process's other threads.
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>

namespace extrae::platform {

// With the main thread, also after it has ended. 0 without /proc.
size_t count_threads();

// Calls is_done(id) for each thread but the caller, until it returns true. False if they cannot be listed. It
// calls the kernel directly, since a module may be tracing open and close.
template <typename Visitor>
bool search_other_threads(Visitor is_done) {
  const auto list = syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (list < 0) return false;
  const pid_t self = gettid();
  alignas(dirent64) std::array<char, 512> block{};
  bool has_ended = false;
  for (ssize_t size = 0;
       !has_ended && (size = syscall(SYS_getdents64, list, block.data(), block.size())) > 0;) {
    for (ssize_t offset = 0; !has_ended && offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(block.data() + offset);
      const auto thread = static_cast<pid_t>(std::strtol(&entry->d_name[0], nullptr, 10));
      has_ended = thread > 0 && thread != self && is_done(thread);
      offset += entry->d_reclen;
    }
  }
  syscall(SYS_close, list);
  return true;
}

enum class Counted : uint8_t {
  kAlive,
  kAbleToRun,  // without those that wait, with no time limit, for another thread or for a signal
};

// Whether there are more than `spared` of them. False if /proc does not tell.
bool has_other_threads(Counted counted, unsigned spared);

}  // namespace extrae::platform
