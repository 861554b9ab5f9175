#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <thread>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

constexpr int64_t kEvents = 400'000;

void check_every_event_is_kept_or_counted(const Sandbox& sandbox, const Result& run,
                                          const std::string& cause) {
  CHECK(run.out == "finished\n");
  CHECK(count_lines(run.err) == 1);
  CHECK_HAS(run.err, cause);
  const PrvFile trace = sandbox.merge();
  const Values kept = values_of(trace, 1000);
  CHECK(std::ranges::includes(range(1, kEvents), kept));
  CHECK_HAS(trace.merger_said, "lost " + std::to_string(kEvents - std::ssize(kept)) + " records");
  CHECK(count_lines(trace.merger_said) == 1);
  CHECK(trace.type_names.at(1000) == "Count");
  CHECK(!values_of(trace, 40000900).empty());
}

}  // namespace

// [FILE to delete half way]
TRACED_PROGRAM(long_run) {
  define_type(1000, "Count");
  errno = EDOM;
  emit_range(1000, 1, kEvents / 2);
  if (!arguments.empty()) unlink(arguments[0].c_str());
  emit_range(1000, kEvents / 2 + 1, kEvents);
  Extrae_fini();
  std::puts(errno == EDOM ? "finished" : "errno changed");
}

TEST_CASE("an unusable directory gives one message and the host runs on") {
  const Sandbox sandbox;
  const Result result =
      sandbox.succeed("touch file; EXTRAE_DIR=file/x EXTRAE_OUTPUT=out.prv scenario long_run");
  CHECK(result.out == "finished\n");
  CHECK(result.err ==
        "extrae: cannot create raw files in " + sandbox.directory().string() +
            "/file/x/set-0: Not a directory; tracing is off (EXTRAE_DIR chooses the directory)\n");
}

TEST_CASE("at the file size limit the host runs on and losses are counted") {
  for (const std::string kibibytes : {"16", "100", "1000"}) {
    CAPTURE(kibibytes);
    const Sandbox sandbox;
    const Result run = sandbox.succeed("ulimit -f " + kibibytes + "; EXTRAE_ON=1 scenario long_run");
    check_every_event_is_kept_or_counted(sandbox, run, "File too large");
  }
}

TEST_CASE("a limit too low for any raw file says that tracing is off") {
  CHECK_HAS(Sandbox().succeed("ulimit -f 2; EXTRAE_ON=1 scenario long_run").err,
            "File too large; tracing is off");
}

TEST_CASE("a message that cannot be written does not kill the host") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("(ulimit -f 0; EXTRAE_ON=1 scenario long_run 2>log) | cat").out == "finished\n");
  CHECK(sandbox.succeed("exec 5> >(:); wait $!; EXTRAE_ON=oops scenario long_run 2>&5").out == "finished\n");
}

TEST_CASE("on a full disk the host runs on and losses are counted") {
  const Sandbox probe;
  if (!probe.can("unshare -rm mount -t tmpfs none .", "mount a file system")) return;
  for (const char* freed_half_way : {"", "small/ballast"}) {
    const Sandbox sandbox;
    const Result run = sandbox.succeed(std::string(R"(mkdir small; unshare -rm bash -ec '
      mount -t tmpfs -o size=3m none small; head -c 2m /dev/zero >small/ballast
      EXTRAE_ON=1 EXTRAE_DIR=small scenario long_run )") +
                                       freed_half_way + "; cp -r small/* .'");
    check_every_event_is_kept_or_counted(sandbox, run, "No space left on device");
    CHECK(values_of(sandbox.merge(), 1000).back() == kEvents);
  }
}

TRACED_PROGRAM(close_our_descriptors) {
  emit_range(1000, 1, 10);
  // As a daemon does, and then it takes every number for a file of its own.
  const int own = open("own", O_WRONLY | O_CREAT, 0600);
  for (int descriptor = 3; descriptor < 100; ++descriptor) dup2(own, descriptor);
  emit_range(1000, 11, kEvents);
  for (int descriptor = 100; descriptor < 200; ++descriptor) close(descriptor);
  std::thread([] { emit_range(1001, 1, kEvents); }).join();
  Extrae_fini();
  for (int descriptor = 3; descriptor < 100; ++descriptor) {
    if (write(descriptor, "x", 1) != 1) std::abort();
  }
}

TEST_CASE("a host that takes our descriptors loses no event and keeps its own file intact") {
  const Sandbox sandbox;
  const PrvFile trace = sandbox.trace("close_our_descriptors");
  CHECK(values_of(trace, 1000) == range(1, kEvents));
  CHECK(values_of(trace, 1001) == range(1, kEvents));
  CHECK(sandbox.read("own") == std::string(97, 'x'));
}

TRACED_PROGRAM(print_while_tracing) {
  Extrae_event(1000, 1);
  for (const int descriptor : {0, 1, 2}) {
    if (write(descriptor, "noise", 5) >= 0) std::abort();
  }
}

TEST_CASE("our files never stand in for a closed standard stream") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario print_while_tracing <&- >&- 2>&-");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
}

TRACED_PROGRAM(short_threads) {
  const rlimit few{16, 16};
  setrlimit(RLIMIT_NOFILE, &few);
  for (extrae_value_t batch = 0; batch < 250; ++batch) {
    std::vector<std::jthread> threads;
    threads.reserve(20);
    for (extrae_value_t index = 1; index <= 20; ++index)
      threads.emplace_back(Extrae_event, 1000, batch * 20 + index);
  }
  _exit(0);  // leaves the live file to be measured
}

TEST_CASE("thousands of short threads need no descriptors and reuse their buffers") {
  const Sandbox sandbox;
  const PrvFile trace = sandbox.trace("short_threads");
  Values values = values_of(trace, 1000);
  std::ranges::sort(values);
  CHECK(values == range(1, 5000));
  CHECK(trace.threads_of_tasks == Values{5001});
  CHECK(std::stoi(sandbox.succeed("cat set-0/*.live | wc -c").out) <= 512 * 1024);
}
