#include "host/runtime/java_flags.h"

#include <array>
#include <string_view>

#include "shared/platform/fixed_text.h"
#include "shared/platform/numbered_entries.h"
#include "shared/platform/process_facts.h"

namespace extrae::runtime {
namespace {

bool is_flag(long descriptor, long list) {
  std::array<char, 512> path{};
  const long size =
      syscall(SYS_readlinkat, list, platform::decimal(descriptor).c_str(), path.data(), path.size());
  platform::FixedText<64> ending;
  ending.assign({"-", platform::decimal(platform::this_process_id()), ".extrae-java-flag (deleted)"});
  return size > 0 && std::string_view(path.data(), static_cast<size_t>(size)).ends_with(ending);
}

}  // namespace

void set_java_flags() {
  platform::search_numbered_entries("/proc/self/fd", [](long descriptor, long list) {
    if (!is_flag(descriptor, list)) return false;
    // Java may close the descriptor meanwhile, and its number then go to another file.
    const long own = syscall(SYS_fcntl, descriptor, long{F_DUPFD_CLOEXEC}, 3L);
    if (own < 0) return false;
    if (is_flag(own, list)) syscall(SYS_pwrite64, own, "1", 1L, 0L);
    syscall(SYS_close, own);
    return false;
  });
}

}  // namespace extrae::runtime
