#include "host/runtime/fork_wipe.h"

#include <linux/futex.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <new>

#include "host/runtime/gate.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/newer_kernels.h"
#include "shared/platform/pages.h"
#include "shared/platform/process_facts.h"

namespace extrae::runtime {

constinit std::atomic<uint32_t*> uncopied_page{nullptr};

namespace {

constexpr size_t kPageWords = 1024;
constexpr uint32_t kPageFilling = 0xE87AF08C;

// The id of a process in which a thread is wiping. A child may inherit its parent's, which means nothing.
constinit std::atomic<pid_t> wiping_process{0};

// This process's id, under an emulator that ignores all advice; otherwise 0. Such a one has no true vfork.
constinit std::atomic<pid_t> emulated_process{0};

// Null if there is no memory. A fork on another thread never copies it filled.
uint32_t* make_uncopied_page() {
  auto* page = static_cast<uint32_t*>(platform::allocate_pages(kPageWords * sizeof(uint32_t)));
  if (page == nullptr) return nullptr;
  madvise(page, kPageWords * sizeof(uint32_t), MADV_DONTFORK);
  std::fill_n(page, kPageWords, kPageFilling);
  return page;
}

// The process id would not tell: the child of a vfork has another but is no copy, and a copy in a new
// namespace may have the same. In a copy the page is unmapped or someone else's, so the kernel compares.
bool is_copy() {
  uint32_t* word = uncopied_page.load(std::memory_order_acquire);
  if (word == nullptr) return false;
  if (const pid_t original = emulated_process) return original != platform::this_process_id();
  // The kernel takes a lock that goes by the address, so each thread's stack chooses a word.
  word += (reinterpret_cast<uintptr_t>(&word) >> 12) % (kPageWords - 3);
  const int saved_errno = errno;
  const bool is_gone =
      syscall(SYS_futex, word, long{FUTEX_CMP_REQUEUE_PRIVATE}, 0L, 0L, word, long{kPageFilling}) < 0 &&
      (errno == EFAULT || errno == EAGAIN);
  errno = saved_errno;
  return is_gone;
}

}  // namespace

void arrange_wipe_at_fork() {
  constexpr int kNoSuchAdvice = -1;
  if (madvise(&fork_wiped, sizeof fork_wiped, kNoSuchAdvice) == 0)
    emulated_process = platform::this_process_id();
  if (emulated_process != 0 || madvise(&fork_wiped, sizeof fork_wiped, MADV_WIPEONFORK) != 0)
    uncopied_page = make_uncopied_page();
}

void check_for_fork() {
  if (!is_copy()) return;
  const platform::HostGuard guard;
  // The child may have started threads before its first call.
  const pid_t own = platform::this_process_id();
  while (wiping_process.exchange(own) == own) sched_yield();
  if (is_copy()) {
    new (&fork_wiped) ForkWiped;
    uncopied_page = make_uncopied_page();
    if (emulated_process != 0) emulated_process = own;
  }
  wiping_process = 0;
}

}  // namespace extrae::runtime
