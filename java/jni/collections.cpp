#include "collections.h"

#include <pthread.h>
#include <semaphore.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "jvm.h"
#include "shared/format/record.h"

namespace extrae::jni {
namespace {

using format::head_word;
using format::Tag;

constexpr uint64_t kMillisecond = 1'000'000;
constexpr uint64_t kSecond = 1000 * kMillisecond;

// A queue of times on the monotonic clock: a collection's start at each even place, and then its end. The JVM
// reports one collection at a time. Each count's release store pairs with the other thread's acquire load.
constinit std::array<uint64_t, 8192> times{};
constinit std::atomic<uint64_t> noted{0};
constinit std::atomic<uint64_t> recorded{0};
constinit std::atomic<bool> has_overflowed{false};
// The calls on these are untraced, or the pthread module would record them.
sem_t time_noted;
sem_t time_recorded;

uint64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

void record(uint64_t place) {
  if (runtime.thread_needs_name() != 0) runtime.name_this_thread("Garbage collector");
  constexpr uint64_t kEvent = head_word(Tag::kEvent, 0, kCollectionType);
  constexpr std::array<uint64_t, 3> kStart{head_word(Tag::kPushState, 0, kOthersState), kEvent, 1};
  constexpr std::array<uint64_t, 3> kEnd{kEvent, 0, head_word(Tag::kPopState, 0, 0)};
  runtime.write_past_records((place % 2 == 0 ? kStart : kEnd).data(), kStart.size(),
                             times[place % times.size()]);
  if (has_overflowed.load(std::memory_order_relaxed))
    runtime.warn("the disk stalled for more than 4,096 garbage collections, and the later ones are missing");
}

void* record_all(void* /*unused*/) {
  bool is_shown = false;
  for (uint64_t place = 0;;) {
    runtime.call_untraced([] { sem_wait(&time_noted); });
    for (; place < noted.load(std::memory_order_acquire); ++place) {
      if (place % 2 == 0) is_shown = Extrae_is_recording() != 0;
      if (is_shown) record(place);
      recorded.store(place + 1, std::memory_order_release);
      runtime.call_untraced([] { sem_post(&time_recorded); });
    }
  }
}

uint64_t backlog() {
  return noted.load(std::memory_order_relaxed) - recorded.load(std::memory_order_acquire);
}

void wait_until_recorded(uint64_t patience_ns) {
  const uint64_t end = read_clock(CLOCK_REALTIME) + patience_ns;
  const timespec deadline{.tv_sec = static_cast<time_t>(end / kSecond),
                          .tv_nsec = static_cast<long>(end % kSecond)};
  while (backlog() > 0) {
    if (sem_timedwait(&time_recorded, &deadline) != 0 && errno != EINTR) return;
  }
}

// The short wait normally has the record stored before the program goes on, and so before a kill or a
// session's end.
void note_time() {
  const bool is_stalled = backlog() > 0;
  times[noted.load(std::memory_order_relaxed) % times.size()] = read_clock(CLOCK_MONOTONIC);
  noted.fetch_add(1, std::memory_order_release);
  sem_post(&time_noted);
  if (!is_stalled) wait_until_recorded(10 * kMillisecond);
}

bool is_in_collection() { return noted.load(std::memory_order_relaxed) % 2 != 0; }

}  // namespace

bool start_recording_collections() {
  sem_init(&time_noted, 0, 0);
  sem_init(&time_recorded, 0, 0);
  sigset_t all;
  sigset_t callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, nullptr, record_all, nullptr) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  return has_started;
}

// Extrae_is_recording may take a lock to look for the control file, so this reads the gate itself.
void JNICALL on_collection_start(jvmtiEnv* /*tool*/) {
  if (is_in_collection() || __atomic_load_n(runtime.gate, __ATOMIC_RELAXED) == EXTRAE_GATE_CLOSED) return;
  if (backlog() + 2 <= times.size()) {
    runtime.call_untraced(note_time);
  } else {
    has_overflowed.store(true, std::memory_order_relaxed);
  }
}

void JNICALL on_collection_finish(jvmtiEnv* /*tool*/) {
  if (is_in_collection()) runtime.call_untraced(note_time);
}

void finish_recording_collections() {
  runtime.call_untraced([] { wait_until_recorded(kSecond); });
}

}  // namespace extrae::jni
