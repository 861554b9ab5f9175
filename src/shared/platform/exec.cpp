#include "shared/platform/exec.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "shared/platform/newer_kernels.h"
#include "shared/platform/numbered_entries.h"
#include "shared/platform/text.h"

namespace extrae::platform {

int find_program(std::string_view name, Path& file) {
  if (name.empty()) return ENOENT;
  if (name.find('/') != std::string_view::npos) return file.assign({name}) ? 0 : ENAMETOOLONG;
  const char* const variable = secure_getenv("PATH");
  std::string_view rest = variable != nullptr ? variable : "/bin:/usr/bin";
  int error = ENOENT;
  for (auto count = std::ranges::count(rest, ':'); count >= 0; --count) {
    const std::string_view directory = take_item(rest, ':');
    struct stat status{};
    if (!file.assign({directory.empty() ? "." : directory, "/", name}) || stat(file.c_str(), &status) != 0)
      continue;
    if (S_ISREG(status.st_mode) && access(file.c_str(), X_OK) == 0) return 0;
    error = EACCES;
  }
  return error;
}

void close_descriptors_from(int first) {
  if (syscall(SYS_close_range, long{first}, long{UINT32_MAX}, 0L) == 0) return;
  const bool is_listed = search_numbered_entries("/proc/self/fd", [first](int descriptor, int list) {
    if (descriptor >= first && descriptor != list) syscall(SYS_close, long{descriptor});
    return false;
  });
  rlimit limit{};
  if (is_listed || syscall(SYS_prlimit64, 0L, long{RLIMIT_NOFILE}, nullptr, &limit) != 0) return;
  constexpr rlim_t kUsualMaximum = 1 << 20;  // a container's limit may be a thousand times that
  for (rlim_t descriptor = first; descriptor < std::min(limit.rlim_cur, kUsualMaximum); ++descriptor)
    syscall(SYS_close, descriptor);
}

// Past the C library: a sanitizer keeps the parent's handlers in the shared memory, and would drop them.
void reset_signal_handlers(int even_if_ignored) {
  using KernelAction = std::array<uint64_t, 4>;  // the handler comes first
  const KernelAction by_default{};
  for (long number = 1; number <= long{sizeof(uint64_t) * CHAR_BIT}; ++number) {
    KernelAction action{};
    syscall(SYS_rt_sigaction, number, nullptr, action.data(), sizeof(uint64_t));
    if (action[0] > reinterpret_cast<uintptr_t>(SIG_IGN) || number == even_if_ignored)
      syscall(SYS_rt_sigaction, number, by_default.data(), nullptr, sizeof(uint64_t));
  }
}

}  // namespace extrae::platform
