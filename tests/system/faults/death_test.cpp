#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "support/progress.h"
#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

// Thread 0 also flushes and defines, so that a kill often lands inside a write.
[[noreturn]] void record_for_ever(Progress& progress, unsigned thread) {
  for (int64_t value = 1;; ++value) {
    Extrae_event(1000 + thread, value);
    progress.events.at(thread) = value;
    if (thread == 0 && value % 50 == 0) {
      define_type(1000, "Count", {{progress.labels + 1, "label"}});
      ++progress.labels;
      Extrae_flush();
    }
    if (value > 150'000) usleep(100);  // keeps the trace small when the killer is slow
  }
}

void check_nothing_returned_is_missing(const Sandbox& sandbox) {
  const Progress& progress = map_progress(sandbox.directory());
  PrvFile trace = sandbox.merge();
  for (unsigned thread = 0; thread < progress.events.size(); ++thread) {
    const Values values = values_of(trace, 1000 + thread);
    const int64_t unreturned = std::ssize(values) - progress.events.at(thread);
    REQUIRE((unreturned == 0 || unreturned == 1));
    REQUIRE(values == range(1, std::ssize(values)));
  }
  REQUIRE(std::ssize(trace.labels[1000]) >= progress.labels);
  CHECK_HAS(trace.merger_said, "did not end normally; its buffers were recovered");
  CHECK(count_lines(trace.merger_said) == 1);
}

}  // namespace

// HOW MICROSECONDS
TRACED_PROGRAM(die_under_load) {
  Progress& progress = map_progress();
  Extrae_init();
  for (unsigned thread = 0; thread < progress.events.size(); ++thread) {
    std::thread(record_for_ever, std::ref(progress), thread).detach();
  }
  usleep(std::stoi(arguments.at(1)));
  const std::string& how = arguments[0];
  if (how == "kill") kill(getpid(), SIGKILL);
  if (how == "term") kill(getpid(), SIGTERM);
  if (how == "abort") std::abort();
  if (how == "_exit") _exit(7);
  if (how == "segv")
    *static_cast<volatile int*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
  pause();
}

TEST_CASE("after a kill at a random moment every returned event and label is there once") {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const std::string delay = std::to_string(random() % 6000);
    CAPTURE(delay);
    const Sandbox sandbox;
    REQUIRE(sandbox.run("EXTRAE_ON=1 scenario die_under_load kill " + delay).status == 128 + SIGKILL);
    check_nothing_returned_is_missing(sandbox);
  }
}

TEST_CASE("any other death keeps the events and the status") {
  const std::map<std::string, int> statuses{
      {"term", 128 + SIGTERM}, {"abort", 128 + SIGABRT}, {"segv", 128 + SIGSEGV}, {"_exit", 7}};
  for (const auto& entry : statuses) {
    CAPTURE(entry.first);
    const Sandbox sandbox;
    CHECK(sandbox.run("EXTRAE_ON=1 scenario die_under_load " + entry.first + " 3000").status == entry.second);
    check_nothing_returned_is_missing(sandbox);
  }
}

TRACED_PROGRAM(die_after_ten) {
  emit_range(1000, 1, 10);
  _exit(0);
}

TEST_CASE("a write that the kill cut off at any word is no damage") {
  const Sandbox sandbox;
  sandbox.succeed(R"(EXTRAE_ON=1 scenario die_after_ten; data=$(echo set-0/*.mpit)
    for hole in 0 1000; do for size in $(seq 8 8 160); do
      truncate -s 4096 $data
      dd if=$(echo set-0/*.live) bs=1 skip=32768 count=$size status=none >>$data; truncate -s +$hole $data
      extrae check . | grep '^sound.* 10 events'
    done; done)");
}

TEST_CASE("the buffers of a crashed process are used even if its data file is empty") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_ON=1 scenario die_after_ten; truncate -s 0 set-0/*.mpit");
  CHECK(values_of(sandbox.merge(), 1000) == range(1, 10));
}

TEST_CASE("a running process can be merged at any moment") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(R"(
    EXTRAE_ON=1 scenario die_under_load never 0 & trap "kill -9 $!" EXIT
    until [ -s TRACE.mpits ]; do sleep 0.001; done
    for n in 1 2 3 4 5; do extrae merge . -o $n.prv; done)");
  CHECK_HAS(result.err, "is still running");
  for (const char* name : {"1.prv", "2.prv", "3.prv", "4.prv", "5.prv"}) {
    const PrvFile trace = sandbox.load(name);
    for (const int64_t type : {1000, 1001, 1002}) {
      const Values values = values_of(trace, type);
      CHECK(values == range(1, std::ssize(values)));
    }
  }
}

TEST_CASE("a crash whose live file is cut or gone counts as damage and its raw files are kept") {
  const Sandbox sandbox;
  sandbox.run("EXTRAE_ON=1 scenario die_under_load kill 1000; truncate -s 32k set-0/*.live");
  CHECK_HAS(sandbox.merge().merger_said, "is damaged or cut short");
  sandbox.succeed("rm set-0/*.live; mpi2prv -f TRACE.mpits -no-keep-mpits");
  CHECK_HAS(sandbox.merge().merger_said, "its last events are missing");
  CHECK(sandbox.run("extrae check .").status == 1);
}

TEST_CASE("on a file system that is unsafe to map the buffers live elsewhere and still survive") {
  const Sandbox sandbox;
  if (!sandbox.can("mkdir raw; unshare -rm mount -t ramfs none raw", "mount a file system")) return;
  sandbox.succeed(R"(mkdir scratch; unshare -rm bash -c '
    mount -t ramfs none raw
    TMPDIR=$PWD/scratch EXTRAE_DIR=raw EXTRAE_ON=1 scenario die_under_load kill 2000
    cp -r raw/* .'
    ls scratch/*.live; ! ls set-0/*.live)");
  check_nothing_returned_is_missing(sandbox);
}
