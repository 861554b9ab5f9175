#include <csignal>

#include "support/sandbox.h"

using namespace test;

TEST_CASE("run traces a command and its children and leaves only the outputs") {
  const Sandbox sandbox;
  const Result result = sandbox.run(
      "extrae run -o a.prv -o b.prv -- sh -c 'echo hello; scenario mark 1; cd /; scenario mark 2; exit 5'");
  CHECK(result.status == 5);
  CHECK(result.out == "hello\n");
  CHECK_HAS(result.err, "wrote a.prv, b.prv: 2 tasks, 2 threads, 2 events");
  CHECK(values_of(sandbox.load("b.prv"), 1000) == Values{1, 2});
  CHECK(sandbox.succeed("echo $(ls -A)").out == "a.pcf a.prv a.row b.pcf b.prv b.row\n");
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
