#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "support/sandbox.h"
#include "support/scenario.h"
#include "support/synthetic_file.h"

using namespace test;

// VALUE [TASK]
TRACED_PROGRAM(mark) {
  if (arguments.size() > 1) claim_task(std::stoi(arguments[1]));
  Extrae_event(1000, std::stoi(arguments[0]));
}

TRACED_PROGRAM(mark_around_command) {
  Extrae_event(1000, 1);
  if (std::system(arguments[0].c_str()) != 0) std::abort();
}

TRACED_PROGRAM(silent_parent_of_two) {
  for (int child = 1; child <= 2; ++child) {
    if (fork() == 0) {
      Extrae_event(1000, child);
      return;
    }
    wait(nullptr);
  }
}

TEST_CASE("a second run in a directory neither destroys the first nor mixes with it") {
  const Sandbox sandbox;
  sandbox.succeed("export EXTRAE_ON=1; scenario mark 1; ls set-0/*.mpit >first; scenario mark 2");
  CHECK(values_of(sandbox.merge(), 1000) == Values{2});
  sandbox.succeed(
      "extrae merge . -o dir.prv; extrae merge $(cat first) -o old.prv; extrae merge set-0/* -o all.prv");
  CHECK(values_of(sandbox.load("dir.prv"), 1000) == Values{2});
  CHECK(values_of(sandbox.load("old.prv"), 1000) == Values{1});
  CHECK(sandbox.load("all.prv").threads_of_tasks == Values{1, 1});
}

TEST_CASE("processes are one run until a task id is claimed again") {
  const Sandbox sandbox;
  sandbox.succeed("export EXTRAE_ON=1; scenario mark 1 1; scenario mark 2 0");
  CHECK(values_of(sandbox.merge(), 1000, 0) == Values{2});
  CHECK(values_of(sandbox.merge(), 1000, 1) == Values{1});
  sandbox.succeed("export EXTRAE_ON=1; scenario mark 3 0");
  CHECK(values_of(sandbox.merge(), 1000) == Values{3});
  sandbox.succeed("export EXTRAE_ON=1; scenario mark 4 1");
  CHECK(values_of(sandbox.merge(), 1000) == Values{3, 4});
}

TEST_CASE("a task that starts before its run's repeated claim does not join the run before") {
  struct Process {
    uint32_t task;
    uint32_t task_count;
    uint64_t start;
    uint64_t end;
  };
  const std::vector<Process> by_count{{0, 2, 10, 20}, {1, 2, 11, 20}, {3, 4, 30, 31},
                                      {2, 4, 32, 33}, {1, 4, 34, 35}, {0, 4, 36, 37}};
  const std::vector<Process> by_time{{0, 0, 10, 20}, {1, 0, 11, 20}, {3, 0, 30, 50},
                                     {2, 0, 32, 50}, {1, 0, 34, 50}, {0, 0, 36, 50}};
  for (const auto& processes : {by_count, by_time}) {
    const Sandbox sandbox;
    for (const Process& process : processes) {
      SyntheticFile file(static_cast<uint32_t>(process.start), process.start);
      file.header().status.task = process.task;
      file.header().status.task_count = process.task_count;
      file.header().status.end_wall_ns = process.end;
      file.event(1, process.start, 1000, process.start);
      file.save(sandbox.directory());
    }
    CHECK(values_of(sandbox.merge(), 1000) == Values{30, 32, 34, 36});
  }
}

TEST_CASE("a parent that claims nothing is task 0 even if its child claims another") {
  const Sandbox sandbox;
  sandbox.trace("mark 9");
  CHECK(values_of(sandbox.trace("mark_around_command 'scenario mark 2 1'"), 1000) == Values{1, 2});
}

TEST_CASE("the lines of a deleted run do not damage the next") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(
      "export EXTRAE_ON=1; scenario mark 1; rm -r set-0; scenario mark 2; extrae check TRACE.mpits");
  CHECK_HAS(result.err, "passed over 1 file from before this run's first");
  sandbox.succeed(
      "rm -r TRACE.mpits set-0; export EXTRAE_ON=1; scenario mark 1; scenario mark 2; mpi2prv -f TRACE.mpits "
      "-no-keep-mpits");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1});
  CHECK(sandbox.merge().merger_said == "");
}

TEST_CASE("a run id joins processes whatever they claim") {
  const Sandbox sandbox;
  sandbox.succeed(R"(export EXTRAE_ON=1 EXTRAE_RUN_ID=old; scenario mark 9 5
                     EXTRAE_RUN_ID=new; scenario mark 1; scenario mark 2 0; scenario mark 3 0)");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == Values{1, 2, 3});
  CHECK(values_of(trace, 1000, 0) == Values{2});
  CHECK(trace.threads_of_tasks == Values{1, 1, 1});
  CHECK_HAS(trace.merger_said, "1 task id had already been claimed");
}

TEST_CASE("programs that a traced parent starts are tasks of its run") {
  const Sandbox sandbox;
  sandbox.trace("mark 9");
  const PrvFile trace = sandbox.trace("mark_around_command 'scenario mark 2; scenario mark 3; true'");
  CHECK(values_of(trace, 1000) == Values{1, 2, 3});
  CHECK(trace.threads_of_tasks == Values{1, 1, 1});
}

TEST_CASE("the children of a parent that records nothing are one run") {
  const PrvFile trace = Sandbox().trace("silent_parent_of_two");
  CHECK(values_of(trace, 1000) == Values{1, 2});
  CHECK(trace.threads_of_tasks == Values{1, 1});
}

TEST_CASE("many processes add themselves to the list at once") {
  const Sandbox sandbox;
  sandbox.succeed("for id in $(seq 0 99); do EXTRAE_ON=1 scenario mark $id $id & done; wait");
  CHECK(count_lines(sandbox.read("TRACE.mpits")) == 100);
  sandbox.succeed("ulimit -n 32; extrae merge TRACE.mpits -o out.prv");
  const PrvFile trace = sandbox.load("out.prv");
  for (int64_t id = 0; id < 100; ++id) CHECK(values_of(trace, 1000, id) == Values{id});
}

TEST_CASE("a list merges after its directory moved and however it was saved") {
  const Sandbox sandbox;
  sandbox.succeed(R"(
    export EXTRAE_ON=1 EXTRAE_DIR='first place'; scenario mark 1 0; scenario mark 2 1
    mv 'first place' moved
    extrae merge moved/TRACE.mpits -o clean.prv
    { printf '\xEF\xBB\xBF\r\n'; sed 's/$/a name\r/' moved/TRACE.mpits; } >moved/windows.mpits
    sed 's/ named $//; s|.*/set-0|set-0|' moved/TRACE.mpits | tr '\n' '\r' >moved/bare.txt
    for list in windows.mpits bare.txt; do extrae merge moved/$list -o saved.prv; cmp clean.prv saved.prv; done)");
  CHECK(values_of(sandbox.load("clean.prv"), 1000) == Values{1, 2});
}

TEST_CASE("two dashes in a list start another application") {
  const Sandbox sandbox;
  sandbox.succeed("export EXTRAE_ON=1; scenario mark 1; echo -- >>TRACE.mpits; scenario mark 2");
  const PrvFile trace = sandbox.merge();
  CHECK(trace.tasks_of_applications == Values{1, 1});
  CHECK(values_of(trace, 1000, 1) == Values{2});
}
