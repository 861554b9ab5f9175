#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

TEST_CASE("run traces a command and its children and leaves only the outputs and a run file") {
  const Sandbox sandbox;
  const Result result = sandbox.run(
      "extrae run -o a.prv -o b.prv -- sh -c 'echo hello; scenario mark 1; cd /; scenario mark 2; exit 5'");
  CHECK(result.status == 5);
  CHECK(result.out == "hello\n");
  CHECK_HAS(result.err, "wrote a.prv, b.prv: 2 tasks, 2 threads, 2 events");
  CHECK(values_of(sandbox.load("b.prv"), 1000) == Values{1, 2});
  CHECK(sandbox.succeed("echo $(ls -A)").out == "a.extrae a.pcf a.prv a.row b.pcf b.prv b.row\n");
}

TEST_CASE("run passes the command's words on untouched") {
  const Sandbox sandbox;
  for (const std::string dashes : {"", "-- "}) {
    CHECK(sandbox.succeed("extrae run " + dashes + "printf '<%s>' '[a,b]' '' -o -- --help 'a b' merge").out ==
          "<[a,b]><><-o><--><--help><a b><merge>");
  }
}

TEST_CASE("run writes the trace after a crash and returns the command's status") {
  const Sandbox sandbox;
  CHECK(sandbox.run("extrae run scenario die_under_load kill 20000").status == 128 + SIGKILL);
  CHECK(!values_of(sandbox.load("scenario.prv"), 1000).empty());
}

TEST_CASE("run passes on a request to end and still writes the trace") {
  const Sandbox sandbox;
  const Result result = sandbox.run(R"(
    extrae run -o out.prv -- sh -c 'scenario mark 1; touch ready; exec sleep 100' &
    until [ -e ready ]; do sleep 0.01; done; kill -TERM $!; wait $!)");
  CHECK(result.status == 128 + SIGTERM);
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
}

// Prints how many SIGTERMs came before a SIGUSR1.
TRACED_PROGRAM(count_signals) {
  static std::atomic<int> count = 0;
  static std::atomic<bool> is_over = false;
  static_cast<void>(std::signal(SIGTERM, [](int) {
    ++count;
    close(creat("got", 0666));
  }));
  static_cast<void>(std::signal(SIGUSR1, [](int) { is_over = true; }));
  Extrae_event(1000, 1);
  close(creat("ready", 0666));
  while (!is_over) usleep(1000);
  std::printf("%d", count.load());
}

TEST_CASE("under run a signal arrives once whether it was sent to the command or its group or both") {
  for (const std::string targets : {"$!", "-$!", "$! -$!"}) {
    const Result result = Sandbox().succeed(R"(set -m; extrae run scenario count_signals &
        until [ -e ready ]; do sleep 0.01; done
        kill -TERM -- )" + targets + "; until [ -e got ]; do sleep 0.01; done; kill -USR1 $!; wait $!");
    CHECK_MESSAGE(result.out == "1", targets);
  }
}

TEST_CASE("run gives no warning for processes that leave by exec or _exit or soon after the command") {
  const Result result = Sandbox().succeed(
      "extrae run sh -c 'scenario leave_without_exit _exit; sleep 0.1 & exec scenario leave_without_exit "
      "exec'");
  CHECK(count_lines(result.err) == 1);
  CHECK_HAS(result.err, "wrote sh.prv: 2 tasks");
}

TEST_CASE("run without an output writes none inside another run or when merging is off") {
  const Sandbox sandbox;
  sandbox.succeed(
      "extrae run -o out.prv extrae run scenario mark 1; EXTRAE_DISABLE_MERGE=1 extrae run scenario mark 2");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
  CHECK(!sandbox.has("scenario.prv"));
  CHECK(values_of(sandbox.merge(), 1000) == Values{2});
}

TEST_CASE("run keeps raw files on request and in a directory that the user chose") {
  const Sandbox sandbox;
  sandbox.succeed(R"(extrae run --keep-raw -o kept.prv scenario mark 1; extrae check kept.prv.raw-*
                     export EXTRAE_DIR=mine EXTRAE_OUTPUT=out.prv
                     extrae run scenario mark 2; extrae run scenario mark 3)");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{3});
  CHECK(count_lines(sandbox.read("mine/TRACE.mpits")) == 2);
}

TEST_CASE("run takes a plain script and tells of processes that outlive it") {
  const Sandbox sandbox;
  const Result result =
      sandbox.succeed(R"(echo 'scenario mark $1; sleep 100 & echo $! >pid' >job; chmod +x job
                                           extrae run ./job 4; kill $(cat pid))");
  CHECK_HAS(result.err, "the command left processes running");
  CHECK(values_of(sandbox.load("job.prv"), 1000) == Values{4});
}

TEST_CASE("run says what went wrong") {
  const Sandbox sandbox;
  CHECK_HAS(sandbox.succeed("extrae run true").err, "true recorded nothing");
  const Result missing = sandbox.run("extrae run no-such-program");
  CHECK(missing.status == 127);
  CHECK_HAS(missing.err, "cannot run no-such-program: No such file");
  CHECK(sandbox.run("extrae run -o out.txt touch ran").status == 2);
  CHECK(sandbox.succeed("ls -A").out == "");

  const Result unwritable = sandbox.run("mkdir out.prv; extrae run -o out.prv scenario mark 1");
  CHECK(unwritable.status == 1);
  CHECK_HAS(unwritable.err, "the raw files are in");
  CHECK_HAS(sandbox.succeed("extrae check out.prv.raw-*").out, "1 event");
}
