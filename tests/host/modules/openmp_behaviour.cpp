// Prints what a gcc program can observe of its OpenMP runtime: "settings" or "constructs".
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#define PRAGMA(text) _Pragma(#text)

namespace {

// The compiler must not know these.
volatile uint64_t low = 3;
volatile uint64_t high = 40;
[[maybe_unused]] volatile bool never = false;

std::string own_cpus() {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  std::string text;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) text += CPU_ISSET(cpu, &cpus) ? " " + std::to_string(cpu) : "";
  return text;
}

void print_controls(const char* where) {
  omp_sched_t schedule = omp_sched_auto;
  int chunk = 0;
  omp_get_schedule(&schedule, &chunk);
  std::printf(
      "%s: threads %d of %d, schedule %x,%d, levels %d, nested %d, dynamic %d, cancel %d, priority %d\n",
      where, omp_get_max_threads(), omp_get_thread_limit(), static_cast<unsigned>(schedule), chunk,
      omp_get_max_active_levels(), omp_get_nested(), omp_get_dynamic(), omp_get_cancellation(),
      omp_get_max_task_priority());
  std::printf("  processors %d, places %d, tick %g, cpus%s\n", omp_get_num_procs(), omp_get_num_places(),
              omp_get_wtick(), own_cpus().c_str());
}

void print_team() {
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
  for (int thread = 0; thread < 2; ++thread) {
    pthread_attr_t attributes;
    size_t stack = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &stack);
    pthread_attr_destroy(&attributes);
#pragma omp ordered
    std::printf("thread %d: stack %zu MiB, place %d, inner threads %d, cpus%s\n", omp_get_thread_num(),
                omp_get_thread_num() == 0 ? 0 : stack >> 20, omp_get_place_num(), omp_get_max_threads(),
                own_cpus().c_str());
  }
}

void print_settings() {
  // libgomp has read its variables by now.
  setenv("OMP_NUM_THREADS", "7", 1);  // NOLINT(concurrency-mt-unsafe): there is one thread
  print_controls("start");
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string(*variable).find("MP_") < 2) std::puts(*variable);
  }
  omp_set_num_threads(5);
  std::fflush(stdout);
  if (fork() == 0) {
    print_controls("child");
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): there is one thread
  }
  wait(nullptr);
  print_team();
  std::thread([] { print_controls("another thread"); }).join();
}

std::atomic<int> copies;

struct Counted {
  Counted() = default;
  Counted(const Counted& other) : generation(other.generation + 1) { ++copies; }
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --copies; }
  int generation = 0;
};

// NOLINTBEGIN(bugprone-macro-parentheses): they take clauses and the heads of loops
#define LOOP(clauses, head)                             \
  {                                                     \
    uint64_t sum = 0;                                   \
    PRAGMA(omp parallel for clauses reduction(+ : sum)) \
    for                                                 \
      head sum += 1000 + i;                             \
    std::printf("%s %s: %lu\n", #clauses, #head, sum);  \
  }
#define TASKLOOP(clauses, head)                                                           \
  {                                                                                       \
    uint64_t sum = 0;                                                                     \
    uint64_t firsts = 0;                                                                  \
    Counted copy;                                                                         \
    PRAGMA(omp parallel)                                                                  \
    PRAGMA(omp single)                                                                    \
    PRAGMA(omp taskloop clauses firstprivate(copy) reduction(+ : sum, firsts))            \
    for                                                                                   \
      head {                                                                              \
        sum += 1000 + i;                                                                  \
        if (copy.generation++ == 1) firsts += i * i;                                      \
      }                                                                                   \
    std::printf("%s %s: %lu %lu %d\n", #clauses, #head, sum, firsts, copies.exchange(0)); \
  }
// NOLINTEND(bugprone-macro-parentheses)

void print_loops() {
  const uint64_t from = low;
  const uint64_t to = high;
  const auto signed_to = static_cast<int64_t>(to);
  const uint64_t middle = uint64_t{1} << 63;
  LOOP(schedule(dynamic), (uint64_t i = to; i > from; --i))
  LOOP(schedule(guided), (uint64_t i = to; i > from; i -= 2))
  LOOP(schedule(runtime), (uint64_t i = to; i > from - 3; i -= 2))
  LOOP(ordered schedule(static, 2), (uint64_t i = to; i > from; i -= 2))
  LOOP(schedule(dynamic, 2), (uint64_t i = middle + to; i > middle - from; --i))
  LOOP(schedule(dynamic), (uint64_t i = from; i > to; --i))
  LOOP(schedule(dynamic, 3), (uint64_t i = from; i < to; i += 2))
  TASKLOOP(untied, (uint64_t i = from; i < to; ++i))
  TASKLOOP(num_tasks(4), (int64_t i = signed_to; i > -5; i -= 2))
  TASKLOOP(num_tasks(100), (uint64_t i = to; i > from; i -= 2))
  TASKLOOP(num_tasks(4), (uint64_t i = to; i < from; ++i))
  TASKLOOP(grainsize(5) if (never), (uint64_t i = from; i < to; ++i))
#if __GNUC__ >= 12
  TASKLOOP(grainsize(strict : 5), (uint64_t i = from; i < to; ++i))
#endif
}

void print_constructs() {
  print_loops();
  const Counted original;
#pragma omp parallel
#pragma omp single
#pragma omp task if (never) firstprivate(original)
  std::printf("an undeferred task has generation %d\n", original.generation);

  static omp_lock_t zeros;
  static omp_nest_lock_t nested_zeros;
  omp_set_lock(&zeros);
  omp_set_nest_lock(&nested_zeros);
  std::printf("locks of zeros: %d %d\n", omp_test_lock(&zeros), omp_test_nest_lock(&nested_zeros));

  std::fesetround(FE_UPWARD);
  int rounding_up = 0;
#pragma omp parallel reduction(+ : rounding_up)
  rounding_up += std::fegetround() == FE_UPWARD ? 1 : 0;
  std::fesetround(FE_TONEAREST);
  std::printf("%d threads round up\n", rounding_up);

  cpu_set_t cpus{};
  CPU_SET(sched_getcpu(), &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
  const std::string chosen = own_cpus();
  int pinned = 0;
#pragma omp parallel num_threads(5) reduction(+ : pinned)
  pinned += own_cpus() == chosen ? 1 : 0;
  std::printf("%d threads are pinned\n", pinned);

  omp_set_num_threads(2);
  omp_set_nested(1);
  const int status = omp_pause_resource_all(omp_pause_hard);
  std::printf("pause %d, then %d threads, %d levels\n", status, omp_get_max_threads(),
              omp_get_max_active_levels());
}

}  // namespace

int main(int /*count*/, char** words) {
  std::string(words[1]) == "settings" ? print_settings() : print_constructs();
}
