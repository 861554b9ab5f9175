#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "support/sandbox.h"
#include "support/sanitizers.h"
#include "support/scenario.h"

using namespace test;

// fork, or clone for one that runs no fork handlers.
TRACED_PROGRAM(fork_under_load) {
  claim_task(0);
  define_type(1001, "In a child");
  Extrae_event(1000, 0);
  std::atomic<bool> is_done = false;
  std::thread busy([&] {
    extrae_value_t value = 0;
    while (!is_done && value < 1'000'000) {
      Extrae_event(1000, ++value);
      if (value % 100 == 0) Extrae_flush();
    }
    std::printf("%llu", value);
  });
  for (int child = 0; child < 30; ++child) {
    if ((arguments.at(0) == "fork" ? fork() : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)) == 0) {
      if (child % 3 != 0) emit_range(1001, 1, 3000);
      Extrae_fini();
      _exit(0);
    }
    int status = 0;
    if (wait(&status) < 0 || status != 0) std::abort();
  }
  is_done = true;
  busy.join();
}

TEST_CASE("a forked child is a new task and leaves its parent's events alone") {
  for (const std::string how : {"fork", "clone"}) {
    if (how == "clone" && !kCanCloneBare) continue;
    CAPTURE(how);
    const Sandbox sandbox;
    const Result run = sandbox.succeed("EXTRAE_ON=1 scenario fork_under_load " + how);
    const PrvFile trace = sandbox.merge();
    CHECK(run.err + trace.merger_said == "");
    CHECK(values_of(trace, 1000) == range(0, std::stoi(run.out)));
    REQUIRE(trace.threads_of_tasks.size() == 21);  // children that recorded nothing leave nothing
    for (size_t row = 2; row < 22; ++row) CHECK(values_of(trace, 1001, row) == range(1, 3000));
    CHECK(values_of(trace, 40000038, 2) == Values{2});
    sandbox.succeed("extrae merge $(tail -1 TRACE.mpits | cut -d' ' -f1) -o child.prv");
    CHECK(sandbox.load("child.prv").type_names.at(1001) == "In a child");
  }
}

TRACED_PROGRAM(restart_under_load) {
  static std::atomic<int> running = 0;
  for (extrae_type_t type = 1000; type < 1003; ++type) {
    std::thread([type] {
      for (extrae_value_t value = 1;; ++value) {
        Extrae_event(type, value);
        if (value == 1) ++running;
        if (value % 2500 == 0) usleep(200);
      }
    }).detach();
  }
  while (running < 3) std::this_thread::yield();
  for (int cycle = 0; cycle < 40; ++cycle) {
    usleep(300);
    Extrae_fini();
    Extrae_init();
  }
}

TEST_CASE("fini and init and exit while other threads record leave sound files") {
  const PrvFile trace = Sandbox().trace("restart_under_load");
  CHECK(trace.merger_said == "");
  CHECK(trace.threads_of_tasks == Values{4});
  for (const int64_t type : {1000, 1001, 1002}) {
    const Values values = values_of(trace, type);
    CHECK(values.at(0) == 1);
    CHECK(std::ranges::adjacent_find(values, std::greater_equal()) == values.end());
  }
}

TRACED_PROGRAM(events_in_a_handler) {
  static std::atomic<int> handled = 0;
  static_cast<void>(std::signal(SIGALRM, [](int) { Extrae_event(1001, ++handled); }));
  itimerval often{{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  extrae_value_t value = 0;
  while (handled < 100) Extrae_event(1000, ++value);
  often = {};
  setitimer(ITIMER_REAL, &often, nullptr);
  std::printf("%llu %d", value, handled.load());
}

TEST_CASE("an event from a signal handler is recorded or counted and corrupts nothing") {
  const Sandbox sandbox;
  const std::string counts = sandbox.succeed("EXTRAE_ON=1 scenario events_in_a_handler").out;
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == range(1, std::stoi(counts)));
  const int64_t missing = std::stoi(counts.substr(counts.find(' '))) - std::ssize(values_of(trace, 1001));
  REQUIRE(missing > 0);
  CHECK_HAS(trace.merger_said, "lost " + std::to_string(missing) + " record");
}

TRACED_PROGRAM(cancelled_thread) {
  pthread_t thread{};
  pthread_create(
      &thread, nullptr,
      [](void*) -> void* {
        pthread_cancel(pthread_self());
        emit_range(1000, 1, 100'000);
        Extrae_flush();
        pthread_testcancel();
        std::abort();
      },
      nullptr);
  pthread_join(thread, nullptr);
}

TEST_CASE("no call is a cancellation point") {
  CHECK(values_of(Sandbox().trace("cancelled_thread"), 1000) == range(1, 100'000));
}

TRACED_PROGRAM(signal_state) {
  const auto print_state = [] {
    for (int number = 1; number < SIGRTMIN - 2; ++number) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      sigset_t blocked;
      pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
      std::printf("%d%d", action.sa_handler == SIG_DFL ? 0 : 1, sigismember(&blocked, number));
    }
  };
  emit_range(1000, 1, 100'000);
  print_state();
  Extrae_fini();
  print_state();
}

TRACED_PROGRAM(first_event_on_a_small_stack) {
  constexpr size_t kGuardSize = 65536;
  constexpr size_t kStackSize = 8192;
  auto* memory = static_cast<char*>(
      mmap(nullptr, kGuardSize + kStackSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(memory + kGuardSize, kStackSize, PROT_READ | PROT_WRITE);
  const stack_t stack{.ss_sp = memory + kGuardSize, .ss_flags = 0, .ss_size = kStackSize};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = [](int) { Extrae_event(1000, 1); };
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGUSR1, &action, nullptr);
  static_cast<void>(raise(SIGUSR1));
}

TEST_CASE("the first event may come from a handler on a small stack") {
  const Sandbox sandbox;
  sandbox.succeed(
      "LD_BIND_NOW=1 EXTRAE_ON=1 EXTRAE_DIR=a/b scenario first_event_on_a_small_stack; mv a/b/* .");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1});
}

TRACED_PROGRAM(watches_its_children) {
  static_cast<void>(std::signal(SIGCHLD, [](int) { _exit(3); }));
  Extrae_event(1000, 1);
  Extrae_fini();
}

TEST_CASE("the host gets no SIGCHLD from the merge") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario watches_its_children");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
}

TEST_CASE("tracing installs no signal handler and blocks no signal") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario signal_state").out ==
        sandbox.succeed("scenario signal_state").out);
  CHECK(sandbox.has("out.prv"));
}
