// The kernel does not know the size of a thread's stack, so this follows musl's ring of thread descriptors.
// Its lock is private, and a descriptor may be unmapped at any time, so each is copied through a pipe.
#include "host/modules/sampling/thread_list.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "host/modules/support/thread_stacks.h"
#include "shared/platform/other_threads.h"

namespace extrae::modules::sampling {
namespace {

// The start of a descriptor, which has the thread's id and stack.
using Descriptor = std::array<pthread_t, 20>;
constexpr size_t kSelfWord = 0;
// The thread before or the one after, depending on the processor.
constexpr size_t kNeighbourWord = 2;

bool copy_through(const std::array<int, 2>& ends, pthread_t thread, Descriptor& copy) {
  constexpr long kSize = sizeof copy;
  return syscall(SYS_write, ends[1], thread, kSize) == kSize &&
         syscall(SYS_read, ends[0], copy.data(), kSize) == kSize && copy[kSelfWord] == thread;
}

// The kernel's number for a thread's clock holds its id. 0 once it has ended.
pid_t id_of(pthread_t thread) {
  clockid_t clock = 0;
  return pthread_getcpuclockid(thread, &clock) == 0 ? ~(clock >> 3) : 0;
}

}  // namespace

void visit_other_threads(void (*visit)(pid_t thread, bool has_room, void* context), void* context) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return;
  const pid_t main_thread = platform::this_process_id();
  Descriptor copy{};
  const auto copied = reinterpret_cast<pthread_t>(copy.data());
  // The count bounds a walk that has gone astray. The next look finds what this one misses.
  size_t left = platform::count_threads();
  for (pthread_t thread = pthread_self(); left > 0 && copy_through(ends, thread, copy); --left) {
    const pid_t id = id_of(copied);
    if (thread != pthread_self() && id > 0 && id != main_thread) {
      const bool has_room = has_stack_to_record(copied);
      if (!has_room) warn_of_small_stack();
      visit(id, has_room, context);
    }
    thread = copy[kNeighbourWord];
  }
  for (const int end : ends) syscall(SYS_close, end);
}

}  // namespace extrae::modules::sampling
