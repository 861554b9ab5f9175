#include "host/modules/cuda/collector.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "host/modules/cuda/activities.h"
#include "host/modules/support/untraced.h"
#include "shared/platform/clock.h"
#include "shared/platform/host_guard.h"

namespace extrae::modules::cuda {
namespace {

constexpr uint64_t kSecond = 1'000'000'000;
constexpr timespec kPeriod{0, kSecond / 10};
constexpr uint64_t kLongestWait = 10 * kSecond;

// CUPTI keeps a buffer until all the work in it has finished, so a kill loses less with small ones.
constexpr size_t kBufferSize = size_t{16} << 10;

// The records follow it.
struct Buffer {
  Buffer* next;
  size_t used;
};

// Newest first. The push in take_buffer publishes a buffer to the exchange in record_buffers.
constinit std::atomic<Buffer*> full_buffers{nullptr};

// A forked child has no collector, and must not call CUPTI. After exit has begun, nobody may.
constinit std::atomic<pid_t> owner{0};
// A futex, set after each request. Before glibc 2.30, a semaphore's limit follows changes of the wall clock.
constinit std::atomic<uint32_t> is_woken{0};
// A request is served by a collection that began after it was made.
constinit std::atomic<uint64_t> requests{0};
constinit std::atomic<uint64_t> served{0};
constinit std::atomic<uint64_t> last_request{UINT64_MAX};

uint8_t* records_of(Buffer* buffer) { return reinterpret_cast<uint8_t*>(buffer + 1); }

void record_buffers() {
  Buffer* oldest = nullptr;
  for (Buffer* newest = full_buffers.exchange(nullptr); newest != nullptr;) {
    Buffer* buffer = std::exchange(newest, newest->next);
    buffer->next = std::exchange(oldest, buffer);
  }
  uint64_t unfinished = 0;
  while (oldest != nullptr) {
    unfinished += record_activities(records_of(oldest), oldest->used);
    call_untraced([&] { std::free(std::exchange(oldest, oldest->next)); });
  }
  if (unfinished > 0) {
    runtime().refuse(
        "GPU work that had not finished when the run ended is dropped and counted; synchronize first",
        unfinished);
  }
}

void collect(bool takes_unfinished) {
  size_t dropped = 0;
  call_untraced([&] {
    cupti().flush_all(takes_unfinished ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    cupti().get_dropped(nullptr, 0, &dropped);
  });
  record_buffers();
  if (dropped > 0)
    runtime().refuse("CUPTI dropped records of GPU work for lack of memory; they are counted", dropped);
}

void* run_collector(void* /*unused*/) {
  prctl(PR_SET_NAME, "extrae-cuda");
  while (served < last_request) {
    call_untraced([] { syscall(SYS_futex, &is_woken, long{FUTEX_WAIT_PRIVATE}, 0L, &kPeriod); });
    is_woken = 0;
    const uint64_t asked = requests;
    collect(asked != served);
    served = asked;
  }
  return nullptr;
}

// The caller may be a signal handler that interrupted CUDA, so it takes no lock, and does not wait for ever.
void await_collection(uint64_t request) {
  const platform::QuietSection quiet;
  is_woken = 1;
  call_untraced([] { syscall(SYS_futex, &is_woken, long{FUTEX_WAKE_PRIVATE}, 1L); });
  for (const uint64_t deadline = platform::monotonic_ns() + kLongestWait; served < request; usleep(200)) {
    if (platform::monotonic_ns() < deadline) continue;
    runtime().warn("CUPTI did not hand over its records within 10 s; the latest GPU work is missing");
    return;
  }
}

void collect_now() {
  if (owner == getpid()) await_collection(++requests);
}

// The runtime ends the run in a destructor, and by then CUDA and CUPTI have been torn down.
void collect_at_exit() {
  if (owner.exchange(0) != getpid()) return;
  last_request = requests + 1;
  await_collection(++requests);
}

}  // namespace

void CUPTIAPI give_buffer(uint8_t** buffer, size_t* size, size_t* most_records) {
  Buffer* fresh = nullptr;
  call_untraced([&] { fresh = static_cast<Buffer*>(std::malloc(sizeof(Buffer) + kBufferSize)); });
  *buffer = fresh != nullptr ? records_of(fresh) : nullptr;
  *size = fresh != nullptr ? kBufferSize : 0;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*size*/,
                          size_t used) {
  if (buffer == nullptr) return;
  Buffer* full = reinterpret_cast<Buffer*>(buffer) - 1;
  *full = {full_buffers.load(), used};
  while (!full_buffers.compare_exchange_weak(full->next, full)) {
  }
}

bool start_collector() {
  // It inherits the blocked signals, and so never takes one of the program's.
  const platform::HostGuard guard;
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, run_collector, nullptr) != 0) {
    give_up({"cannot start a thread"});
    return false;
  }
  pthread_detach(thread);
  owner = getpid();
  runtime().set_collector(collect_now);
  if (std::atexit(collect_at_exit) != 0) runtime().warn("out of memory; the last GPU work may be missing");
  return true;
}

}  // namespace extrae::modules::cuda
