// Which processes are one run when they write their own outputs.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

Values sorted_values(const Sandbox& sandbox, const std::string& name) {
  Values values = values_of(sandbox.load(name), 1000);
  std::ranges::sort(values);
  return values;
}

// `start NAME ARGUMENTS` returns once the process has recorded, and `end NAME` once it has ended.
std::string with_helpers() {
  return R"(
  start() { scenario mark_until "$@" & echo $! >$1.pid; until [ -e $1.began ]; do sleep 0.01; done; }
  end() { touch $1.ends; wait $(cat $1.pid); }
)";
}

}  // namespace

// NAME VALUE [TASK]
TRACED_PROGRAM(mark_until) {
  if (arguments.size() > 2) claim_task(std::stoi(arguments[2]));
  Extrae_event(1000, std::stoi(arguments.at(1)));
  close(creat((arguments[0] + ".began").c_str(), 0666));
  while (access((arguments[0] + ".ends").c_str(), F_OK) != 0) usleep(1000);
}

// VALUE. It records only when its input has ended.
TRACED_PROGRAM(mark_after_input) {
  close(creat("reading", 0666));
  while (std::getchar() != EOF) {
  }
  Extrae_event(1000, std::stoi(arguments.at(0)));
}

// COMMAND
TRACED_PROGRAM(silent_around_command) {
  if (std::system(arguments.at(0).c_str()) != 0) std::abort();
}

TEST_CASE("processes that name one output at the same time are one run") {
  const std::map<std::string, Values> cases{
      {"(until [ -e reading ]; do sleep 0.01; done; scenario mark 1) | scenario mark_after_input 2", {1, 2}},
      {"start a 1; start b 2; end a; start c 3; end b; end c", {1, 2, 3}},
      {"start a 1; mkdir sub; (cd sub; EXTRAE_OUTPUT=../sub/../out.prv scenario mark 2); end a", {1, 2}},
      {R"(start a 1; ln -s . link; EXTRAE_OUTPUT="$PWD/link/out.prv" scenario mark 2; end a)", {1, 2}},
      {"start a 1; EXTRAE_RUN_ID=other scenario mark 2; end a", {1, 2}},
      {"start a 1; end a; start b 2; end b", {2}},
      {"bash -c 'sleep 0.02; scenario mark 1; exec scenario mark 2'", {2}},
      {"scenario mark 1 0; scenario mark 2 1", {2}}};
  for (const auto& [script, values] : cases) {
    CAPTURE(script);
    const Sandbox sandbox;
    CHECK(sandbox.succeed(with_helpers().append("export EXTRAE_OUTPUT=out.prv; ").append(script)).err == "");
    CHECK(sorted_values(sandbox, "out.prv") == values);
  }
}

// VALUE. Each pair of values overlaps, and the second pair begins only when the first has ended.
TRACED_PROGRAM(mark_in_pair) {
  const int value = std::stoi(arguments.at(0));
  Extrae_event(1000, value);
  close(creat(("began" + arguments[0]).c_str(), 0666));
  while (access(("began" + std::to_string(value ^ 1)).c_str(), F_OK) != 0) usleep(1000);
}

TEST_CASE("the jobs of a parallel launcher are one run even if at some moment it has none") {
  const Sandbox sandbox;
  sandbox.write("Makefile", "all: 2 3\n2 3: 0 1\n0 1 2 3:\n\tscenario mark_in_pair $@; true\n");
  CHECK(sandbox.succeed("EXTRAE_OUTPUT=out.prv make -s -j2").err == "");
  CHECK(sorted_values(sandbox, "out.prv") == Values{0, 1, 2, 3});
  sandbox.succeed("export EXTRAE_OUTPUT=out.prv; seq 2 | xargs -n1 scenario mark");
  CHECK(sorted_values(sandbox, "out.prv") == Values{2});
}

TEST_CASE("a replica that is killed while idle stays in the run and is reported") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(
      with_helpers() +
      "export EXTRAE_OUTPUT=out.prv; start a 1; start b 2; kill -9 $(cat a.pid); end a || end b");
  CHECK_HAS(result.err, "did not end normally");
  CHECK(sorted_values(sandbox, "out.prv") == Values{1, 2});
}

TEST_CASE("jobs with different outputs never share a task") {
  const Sandbox sandbox;
  CHECK(sandbox
            .succeed(with_helpers() + R"(
      EXTRAE_OUTPUT=a.prv start a0 10 0; EXTRAE_OUTPUT=b.prv start b1 21 1; EXTRAE_ON=1 scenario mark 30 2
      EXTRAE_OUTPUT=b.prv start b0 20 0; EXTRAE_OUTPUT=a.prv start a1 11 1
      end a0; end b1; end b0; end a1; EXTRAE_OUTPUT=c.prv scenario mark 40 3)")
            .err == "");
  CHECK(sorted_values(sandbox, "a.prv") == Values{10, 11});
  CHECK(sorted_values(sandbox, "b.prv") == Values{20, 21});
  CHECK(sorted_values(sandbox, "c.prv") == Values{40});
}

TEST_CASE("a traced ancestor's children are one run wherever they start and whether or not it records") {
  const std::string children =
      " 'scenario mark 2; cd sub; scenario mark 3; scenario leave_without_exit _exit'";
  for (const std::string settings : {"EXTRAE_OUTPUT=out.prv", "EXTRAE_DIR=raw EXTRAE_OUTPUT=out.prv",
                                     "EXTRAE_CONFIG_FILE=extrae.xml", "EXTRAE_ON=1"}) {
    for (const bool records : {false, true}) {
      CAPTURE(settings);
      const Sandbox sandbox;
      sandbox.write("extrae.xml", "<trace enabled='yes'><merge enabled='yes'>out.prv</merge></trace>");
      const std::string parent =
          records ? " scenario mark_around_command" : " scenario silent_around_command";
      CHECK(sandbox.succeed(("mkdir sub; " + settings).append(parent).append(children).append("; rmdir sub"))
                .err == "");
      if (settings == "EXTRAE_ON=1") sandbox.succeed("extrae merge . -o out.prv");
      CHECK(sorted_values(sandbox, "out.prv") == (records ? Values{1, 2, 2, 3} : Values{2, 2, 3}));
    }
  }
}

TEST_CASE("a child that starts after its parent has ended is in its run") {
  const Sandbox sandbox;
  sandbox.succeed(R"(EXTRAE_OUTPUT=out.prv scenario mark_around_command \
      '(until [ -e go ]; do sleep 0.01; done; scenario mark 2; touch done) &'
      touch go; until [ -e done ]; do sleep 0.01; done)");
  CHECK(sorted_values(sandbox, "out.prv") == Values{1, 2});
}

TEST_CASE("a child that lacks its parent's environment is found by its descent") {
  const Sandbox sandbox;
  const PrvFile trace = sandbox.trace("mark_around_command 'env -u EXTRAE_PARENT_RUN scenario mark 2'");
  CHECK(values_of(trace, 1000) == Values{1, 2});
}

TEST_CASE("a child with an output of its own is apart") {
  for (const std::string driver : {"EXTRAE_OUTPUT=all.prv", "EXTRAE_ON=1", "extrae run -o all.prv"}) {
    CAPTURE(driver);
    const Sandbox sandbox;
    sandbox.succeed(driver + R"( scenario mark_around_command '
        EXTRAE_OUTPUT=a.prv scenario mark 2; scenario mark 3; ! ls all.prv && EXTRAE_OUTPUT=b.prv scenario mark 4')");
    CHECK(sorted_values(sandbox, "a.prv") == Values{2});
    CHECK(sorted_values(sandbox, "b.prv") == Values{4});
    if (driver == "EXTRAE_ON=1") sandbox.succeed("extrae merge . --run 1 -o all.prv");
    CHECK(sorted_values(sandbox, "all.prv") ==
          (driver.starts_with("extrae") ? Values{1, 2, 3, 4} : Values{1, 3}));
  }
}

TEST_CASE("a run id joins processes that name different outputs") {
  const Sandbox sandbox;
  sandbox.succeed(
      "export EXTRAE_RUN_ID=job; EXTRAE_OUTPUT=a.prv scenario mark 1; EXTRAE_OUTPUT=b.prv scenario mark 2");
  CHECK(sorted_values(sandbox, "b.prv") == Values{1, 2});
}

TEST_CASE("a later run removes the raw files that were merged into its output and no others") {
  const Sandbox sandbox;
  sandbox.succeed(R"(EXTRAE_OUTPUT=other.prv scenario mark 7; EXTRAE_ON=1 scenario mark 8
      export EXTRAE_OUTPUT=out.prv; scenario leave_without_exit _exit
      for value in 1 2 3; do scenario mark_around_command "scenario mark $value"; done)");
  CHECK(sorted_values(sandbox, "out.prv") == Values{1, 3});
  CHECK(count_lines(sandbox.read("TRACE.mpits")) == 5);
  CHECK(sandbox.succeed("extrae runs . --format csv | cut -d, -f1,4,5 | xargs").out ==
        "run,status,processes 1,ended,1 2,ended,1 3,interrupted,1 4,ended,2\n");
}

TEST_CASE("every verb that reads takes the number of a run") {
  const Sandbox sandbox;
  sandbox.succeed("export EXTRAE_ON=1; scenario mark_around_command 'scenario mark 2'; scenario mark 3");
  sandbox.succeed("extrae merge . --run 1 -o a.prv; extrae filter TRACE.mpits --run 1 --tasks 2 -o b.prv");
  CHECK(values_of(sandbox.load("a.prv"), 1000) == Values{1, 2});
  CHECK(values_of(sandbox.load("b.prv"), 1000) == Values{2});
  CHECK_HAS(sandbox.succeed("extrae check --run 1 .").out, "2 tasks");
  for (const std::string verb : {"report", "dump", "info"}) {
    const std::string latest = sandbox.succeed("extrae " + verb + " . --run 2").out;
    CHECK(latest != sandbox.succeed("extrae " + verb + " . --run 1").out);
  }
  for (const std::string wrong : {". --run 3", ". --run 0", ". --run x", "a.prv --run 1", ". . --run 1"})
    CHECK(sandbox.run("extrae check " + wrong).status == 2);
}

TEST_CASE("another job's unreadable file is not taken into a run") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(with_helpers() + R"(
      EXTRAE_OUTPUT=a.prv start a 1; ls set-0/*.mpit >own; EXTRAE_OUTPUT=b.prv scenario mark 2
      dd if=/dev/zero of=$(ls set-0/*.mpit | grep -vFf own) bs=4096 count=1 conv=notrunc status=none; end a)");
  CHECK(result.err == "");
  CHECK(sorted_values(sandbox, "a.prv") == Values{1});
}

TEST_CASE("a process whose live file is on another host is not taken for dead") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(with_helpers() + R"(export EXTRAE_OUTPUT=out.prv
      start a 1; mv set-0/*.live .; scenario mark 2; extrae runs . --format csv | cut -d, -f4; mv *.live set-0; end a)");
  CHECK(result.out + result.err == "status\nrunning\n");
  CHECK(sorted_values(sandbox, "out.prv") == Values{1, 2});
}
