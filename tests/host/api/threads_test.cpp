#include <pthread.h>
#include <unistd.h>

#include <array>
#include <latch>
#include <semaphore>
#include <thread>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

TRACED_PROGRAM(busy_threads) {
  Extrae_set_thread_name(0, "the main thread");
  std::vector<std::jthread> threads;
  threads.reserve(3);
  std::array<std::latch, 4> turns{std::latch(1), std::latch(1), std::latch(1), std::latch(1)};
  for (unsigned index = 0; index < 3; ++index) {
    threads.emplace_back([&turns, index] {
      turns.at(index + 1).wait();  // the last one created records first
      Extrae_event(2000, index);
      turns.at(index).count_down();
      emit_range(1000, 1, 100'000);
      if (index == 1) pthread_setname_np(pthread_self(), "named late");
    });
  }
  turns[3].count_down();
  threads.clear();
}

TEST_CASE("each thread has a row in order of creation with all its events") {
  const PrvFile trace = Sandbox().trace("busy_threads");
  CHECK(trace.row_names == Texts{"the_main_thread", "THREAD 1.1.2", "named late", "THREAD 1.1.4"});
  for (int64_t row = 1; row <= 3; ++row) {
    CHECK(values_of(trace, 2000, row) == Values{row - 1});
    CHECK(values_of(trace, 1000, row) == range(1, 100'000));
    CHECK(states_of(trace, row).front() == 2);
  }
}

TRACED_PROGRAM(row_callback) {
  static unsigned row = 2;
  Extrae_event(1000, 1);
  Extrae_set_threadid_function([] { return row; });
  Extrae_set_numthreads_function([] { return 3U; });
  Extrae_event(1000, 2);
  row = 1;
  Extrae_event(1000, 3);
  Extrae_set_thread_name(1, "second");
}

TEST_CASE("the thread id callback chooses the row of each event") {
  const PrvFile trace = Sandbox().trace("row_callback");
  CHECK(trace.row_names == Texts{"THREAD 1.1.1", "second", "THREAD 1.1.3"});
  CHECK(values_of(trace, 1000, 0) == Values{1});
  CHECK(values_of(trace, 1000, 2) == Values{2});
  CHECK(values_of(trace, 1000, 1) == Values{3});
}

TRACED_PROGRAM(pause_seen_by_another_thread) {
  Extrae_init();
  std::binary_semaphore ready(0);
  std::binary_semaphore done(0);
  const std::jthread other([&] {
    Extrae_event(1000, 1);
    ready.release();
    done.acquire();
  });
  ready.acquire();
  Extrae_shutdown();
  Extrae_resume_virtual_thread(5);
  Extrae_restart();
  Extrae_event(1000, 2);
  done.release();
}

TEST_CASE("a pause covers all threads but not the switching of virtual threads") {
  const Sandbox sandbox;
  CHECK(states_of(sandbox.trace("pause_seen_by_another_thread"), 1) == Values{2, 1, 14, 1});
  const PrvFile tasks = sandbox.merge("--task-view");
  CHECK(tasks.row_names.at(events_of(tasks, 1000).at(1).row) == "Virtual thread 5");
}

TRACED_PROGRAM(virtual_threads) {
  Extrae_register_stacked_type(1000);
  Extrae_event(3000, 1);
  Extrae_resume_virtual_thread(1);
  Extrae_event(1000, 11);
  Extrae_event(1000, 12);
  Extrae_event(2000, 5);
  Extrae_suspend_virtual_thread();
  Extrae_resume_virtual_thread(1'000'000);
  Extrae_event(1000, 31);
  Extrae_resume_virtual_thread(0);
  Extrae_event(2000, 6);
  Extrae_suspend_virtual_thread();
  std::thread([] {
    Extrae_resume_virtual_thread(1);
    Extrae_resume_virtual_thread(1);
    Extrae_event(1000, 0);
    Extrae_suspend_virtual_thread();
  }).join();
  std::thread([] { Extrae_event(3000, 2); }).join();
}

TEST_CASE("in the thread view a virtual thread's stack moves with it") {
  const PrvFile trace = Sandbox().trace("virtual_threads");
  CHECK(values_of(trace, 1000, 0) == Values{11, 12, 0, 0, 31, 0});
  CHECK(values_of(trace, 1000, 1) == Values{11, 12, 0, 0});
  CHECK(values_of(trace, 2000) == Values{5, 6});
}

TEST_CASE("in the task view each virtual thread has one row and sparse ids take none") {
  const Sandbox sandbox;
  sandbox.trace("virtual_threads");
  const PrvFile trace = sandbox.merge("--task-view");
  CHECK(trace.row_names ==
        Texts{"Virtual thread 0", "Virtual thread 1", "Virtual thread 1000000", "THREAD 1.1.4"});
  CHECK(values_of(trace, 2000, 0) == Values{6});
  CHECK(values_of(trace, 1000, 1) == Values{11, 12, 0});
  CHECK(values_of(trace, 3000, 1) == Values{1});
  CHECK(values_of(trace, 1000, 2) == Values{31});
  CHECK(values_of(trace, 3000, 3) == Values{2});
  CHECK(events_of(trace, 1000, 1).front().cpu == 1);
  CHECK(events_of(trace, 1000, 1).back().cpu == 2);
}

TRACED_PROGRAM(late_virtual_thread) {
  Extrae_set_thread_name(1, "plain");
  Extrae_init();
  std::thread([] { Extrae_event(1000, 1); }).join();
  Extrae_resume_virtual_thread(7);
  Extrae_event(1000, 2);
}

TEST_CASE("the task view starts a virtual thread at its first resume and keeps other threads' names") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_ON=1 EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE=1 scenario late_virtual_thread");
  const PrvFile trace = sandbox.merge("--task-view");
  CHECK(trace.row_names == Texts{"Virtual thread 7", "plain"});
  CHECK(states_of(trace, 0) == Values{2, 1, 12, 1});
}

TRACED_PROGRAM(late_destructors) {
  struct AtExit {
    ~AtExit() { Extrae_event(1000, 4); }
  };
  static const AtExit at_exit;
  std::thread([] {
    Extrae_event(1000, 1);
    static pthread_key_t key;  // made after ours, so its destructor runs after ours
    pthread_key_create(&key, [](void*) { emit_range(1000, 2, 3); });
    pthread_setspecific(key, &key);
  }).join();
}

TEST_CASE("events from thread and static destructors are kept on their thread's row") {
  const PrvFile trace = Sandbox().trace("late_destructors");
  CHECK(values_of(trace, 1000, 1) == Values{1, 2, 3});
  CHECK(values_of(trace, 1000, 0) == Values{4});
  CHECK(trace.merger_said == "");
}
