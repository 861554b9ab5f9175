#include "shared/platform/other_threads.h"

#include <linux/futex.h>
#include <sys/stat.h>

#include <cstdlib>

#include "shared/platform/file_system.h"
#include "shared/platform/process_facts.h"

namespace extrae::platform {
namespace {

using Line = std::array<char, 256>;

// The buffer's last byte stays 0.
std::string_view read_of_thread(pid_t thread, std::string_view file, Line& buffer) {
  FixedText<48> path;
  path.assign({"/proc/self/task/", decimal(thread), file});
  return read_line(path.c_str(), {buffer.data(), buffer.size() - 1});
}

// The kernel still lists a thread that was joined a moment ago, and a main thread that has left.
bool is_alive(pid_t thread) {
  constexpr uint64_t kExitingFlag = 4;
  Line buffer{};
  const std::string_view line = read_of_thread(thread, "/stat", buffer);
  return !line.empty() && (stat_field(line, 9) & kExitingFlag) == 0;
}

bool waits_for_ever(pid_t thread) {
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

// The directory has two links, and one for each thread.
size_t count_threads() {
  struct stat list{};
  return stat("/proc/self/task", &list) == 0 && list.st_nlink > 2 ? list.st_nlink - 2 : 0;
}

bool has_other_threads(Counted counted, unsigned spared) {
  if (count_threads() <= 1 + spared) return false;
  unsigned found = 0;
  const bool is_listed = search_other_threads([&](pid_t thread) {
    return is_alive(thread) && (counted == Counted::kAlive || !waits_for_ever(thread)) && ++found > spared;
  });
  return !is_listed || found > spared;
}

}  // namespace extrae::platform
