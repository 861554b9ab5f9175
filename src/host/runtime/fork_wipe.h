// Sees to it that the child of any fork finds `fork_wiped` zeroed before it records. From Linux 4.14 on the
// kernel does that. On older ones every slow path asks the kernel whether the process is a copy, and the fast
// paths stay open after the answer for less time than a fork takes.
#pragma once

#include <atomic>
#include <cstdint>

namespace extrae::runtime {

// That time is a millisecond divided by this. The quickest fork of a traced process takes several times as
// long, and its child then still has to fault in the code, the stack and the buffer.
inline constexpr uint32_t kForkChecksPerMs = 100;

// A page that a fork leaves out of the child; null where the kernel wipes. Its release pairs with the acquire
// in fork_wipe.cpp, and publishes the wipe.
[[gnu::visibility("hidden")]] extern constinit std::atomic<uint32_t*> uncopied_page;

// Once, at load.
void arrange_wipe_at_fork();

inline bool must_check_for_fork() { return uncopied_page.load(std::memory_order_relaxed) != nullptr; }
// For where that is true. It is signal-safe, and keeps errno.
[[gnu::cold]] void check_for_fork();

inline void wipe_if_forked() {
  if (must_check_for_fork()) [[unlikely]] {
    check_for_fork();
  }
}

}  // namespace extrae::runtime
