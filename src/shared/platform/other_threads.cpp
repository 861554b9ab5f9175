#include "shared/platform/other_threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "shared/platform/file_system.h"
#include "shared/platform/process_facts.h"

namespace extrae::platform {
namespace {

using Line = std::array<char, 256>;

// The buffer's last byte stays 0.
std::string_view read_of_thread(std::string_view thread, std::string_view file, Line& buffer) {
  FixedText<48> path;
  path.assign({"/proc/self/task/", thread, file});
  return read_line(path.c_str(), {buffer.data(), buffer.size() - 1});
}

// The kernel still lists a thread that was joined a moment ago, and a main thread that has left.
bool is_alive(std::string_view thread) {
  constexpr uint64_t kExitingFlag = 4;
  Line buffer{};
  const std::string_view line = read_of_thread(thread, "/stat", buffer);
  return !line.empty() && (stat_field(line, 9) & kExitingFlag) == 0;
}

bool waits_for_ever(std::string_view thread) {
  Line buffer{};
  if (read_of_thread(thread, "/syscall", buffer).find(' ') == std::string_view::npos) return false;
  std::array<uint64_t, 5> words{};  // the call, and its first arguments
  char* next = buffer.data();
  for (uint64_t& word : words) word = std::strtoull(next, &next, 0);
  const auto [call, first, second, third, fourth] = words;
  const uint64_t operation = second & FUTEX_CMD_MASK;
#ifdef SYS_pause
  if (call == SYS_pause) return true;
#endif
  if (call == SYS_ppoll) return second == 0 && third == 0;  // which is pause where there is no such call
  return call == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && fourth == 0 &&
         (second & FUTEX_PRIVATE_FLAG) != 0;
}

}  // namespace

bool has_other_threads(Counted counted, unsigned spared) {
  struct stat status{};
  // The directory has two links, and one for each thread.
  if (stat("/proc/self/task", &status) != 0 || status.st_nlink <= 3 + spared) return false;
  const int directory = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return true;
  const FixedText<24> own = decimal(this_thread_id());
  const auto counts = [&](std::string_view thread) {
    return !thread.starts_with('.') && thread != own && is_alive(thread) &&
           (counted == Counted::kAlive || !waits_for_ever(thread));
  };
  alignas(dirent64) std::array<char, 512> entries{};
  unsigned found = 0;
  for (ssize_t size = 0;
       found <= spared && (size = getdents64(directory, entries.data(), entries.size())) > 0;) {
    for (const char* next = entries.data(); next < entries.data() + size && found <= spared;) {
      const auto* entry = reinterpret_cast<const dirent64*>(next);
      if (counts(entry->d_name)) ++found;
      next += entry->d_reclen;
    }
  }
  close(directory);
  return found > spared;
}

}  // namespace extrae::platform
