#include "support/sandbox.h"

using namespace test;

TEST_CASE("wrong usage is status 2 and a failure is status 1") {
  const Sandbox sandbox;
  const Result bare = sandbox.run("extrae");
  CHECK(bare.status == 2);
  CHECK(bare.err.find("\nUsage: extrae") != std::string::npos);
  CHECK(bare.err.ends_with("extrae: error: name what to do\n"));
  for (const char* command :
       {"extrae frobnicate", "extrae merge .", "extrae merge . -o out.xyz", "extrae run",
        "extrae merge . -o a.prv --slices 9-1", "extrae merge a.prv b.prv -o c.prv", "mpi2prv", "mpi2prv -f",
        "mpi2prv -bogus x.mpit", "mpi2prv -dimemas x.mpit"}) {
    const Result result = sandbox.run(command);
    CHECK_MESSAGE(result.status == 2, command);
    CHECK(result.err.starts_with("extrae: error: "));
  }
  sandbox.write("notes.txt", "not a list\n");
  for (const char* command :
       {"extrae merge . -o out.prv", "extrae check nothing.mpits", "extrae dump nothing.mpit",
        "extrae convert notes.txt -o out.prv", "mpi2prv -f TRACE.mpits -o out.prv"}) {
    const Result result = sandbox.run(command);
    CHECK_MESSAGE(result.status == 1, command);
    CHECK(result.out == "");
  }
  CHECK(sandbox.succeed("ls -A").out == "notes.txt\n");
  CHECK_HAS(sandbox.run("extrae report . --table none").err, "see extrae report --help");
  CHECK_HAS(sandbox.run("extrae --none").err, "see extrae --help");
  CHECK_HAS(sandbox.succeed("extrae --help").out, "merge");
  CHECK_HAS(sandbox.succeed("extrae --version").out, "user API of Extrae 5.1.2");
}

TEST_CASE("check and dump describe raw files") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_ON=1 scenario labelled_events");
  CHECK(sandbox.succeed("extrae check .").out.starts_with("sound: 1 task, 1 thread, 8 events, 0 messages"));
  const std::string dump = sandbox.succeed("extrae dump TRACE.mpits").out;
  CHECK_HAS(dump, R"(value_label value=1 type=1000 label="Load")");
  CHECK_HAS(dump, "event type=1001 value=4097");
  CHECK(sandbox.run("extrae dump . >/dev/full").status == 1);
}

TEST_CASE("an output appears whole or not at all") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_ON=1 scenario many_events; mkdir out; echo earlier >out/a.prv");
  const Result result = sandbox.run("ulimit -f 1000; extrae merge . -o out/a.prv");
  CHECK(result.status == 1);
  CHECK_HAS(result.err, "cannot write out/a.prv: File too large");
  CHECK(sandbox.succeed("ls -A out; cat out/a.prv").out == "a.prv\nearlier\n");
}

TEST_CASE("an output that fails does not stop the others and a link stays a link") {
  const Sandbox sandbox;
  sandbox.succeed(
      "EXTRAE_ON=1 scenario mark 1; mkfifo pipe.pftrace; mkdir disk; ln -s disk/real link.pftrace");
  const Result result = sandbox.run("extrae merge . -o pipe.pftrace -o good.prv -o link.pftrace");
  CHECK(result.status == 1);
  CHECK(result.out.starts_with("good.prv, link.pftrace: 1 task"));
  CHECK_HAS(result.err, "cannot write pipe.pftrace: it is not a regular file");
  sandbox.succeed("test -p pipe.pftrace; test -L link.pftrace; test -s disk/real");
  CHECK_HAS(sandbox.succeed("EXTRAE_OUTPUT=a.txt,later.prv scenario mark 2").err, "could not write all of");
  CHECK(values_of(sandbox.load("later.prv"), 1000) == Values{2});
}

TEST_CASE("converting keeps the input and its label files") {
  const Sandbox sandbox;
  sandbox.succeed(R"(EXTRAE_ON=1 scenario mark 1; extrae merge . -o a.prv.gz; echo '# mine' >>a.pcf
                     extrae convert a.prv.gz -o a.prv; grep '# mine' a.pcf; echo 2:oops >>a.prv; cp a.prv before)");
  CHECK(sandbox.run("extrae convert a.prv -o a.prv").status == 2);
  CHECK(sandbox.read("a.prv") == sandbox.read("before"));
}

TEST_CASE("an interrupted merge leaves nothing behind") {
  const Sandbox sandbox;
  const Result result = sandbox.run(R"(
    EXTRAE_ON=1 scenario many_events; mkdir out
    extrae merge . $(for n in $(seq 2000); do echo -o out/a.prv; done) &
    until compgen -G 'out/.extrae-*' >/dev/null; do :; done; kill -TERM $!; wait $!)");
  CHECK(result.status == 143);
  CHECK(sandbox.run("ls -A out | grep partial").out == "");
}

TEST_CASE("a compressed trace holds the same bytes as a plain one") {
  Sandbox().succeed(
      R"(EXTRAE_ON=1 scenario many_events; extrae merge . -o a.prv -o b.prv.gz; mpi2prv -f TRACE.mpits -o c.prv.gz
                       for name in b c; do zcat $name.prv.gz | cmp - a.prv; cmp $name.pcf a.pcf; cmp $name.row a.row; done)");
}

TEST_CASE("on a terminal a long merge shows its rate and the time left") {
  const Sandbox sandbox;
  const std::string merge = "extrae merge . $(for n in $(seq 60); do printf ' -o a.prv.gz'; done) >/dev/null";
  sandbox.write("job", merge);
  const std::string screen =
      sandbox.succeed("EXTRAE_ON=1 scenario many_events; script -qec 'bash job' /dev/null").out;
  CHECK_HAS(screen, " MB/s 0:0");
  CHECK_HAS(screen, " left  writing a.prv.gz");
  CHECK(screen.ends_with("\r\033[K"));
}

TEST_CASE("mpi2prv takes Extrae's flags and names its output as Extrae does") {
  const Sandbox sandbox;
  sandbox.succeed(R"(
    EXTRAE_ON=1 scenario virtual_threads
    mpi2prv -f TRACE.mpits -e ./bin/app -syn-by-node -maxmem 512 -sort-addresses -paraver
    mpi2prv set-0/*.mpit -task-view -o tasks
    for twice in 1 2; do mpi2prv -f TRACE.mpits -no-trace-overwrite -o kept.prv; done
    mpi2prv -f TRACE.mpits)");
  CHECK(sandbox.succeed("echo *.prv").out == "app.prv extrae_tests.prv kept.0001.prv kept.prv tasks.prv\n");
  CHECK(sandbox.load("tasks.prv").row_names.at(1) == "Virtual thread 1");
  CHECK_HAS(sandbox.succeed("mpi2prv -f TRACE.mpits -stop-at-percentage 50").err,
            "ignoring -stop-at-percentage");
}

TEST_CASE("mpi2prv joins applications and removes the raw files on request") {
  const Sandbox sandbox;
  sandbox.succeed(R"(export EXTRAE_ON=1; EXTRAE_DIR=a scenario mark 1; EXTRAE_DIR=b scenario mark 2
                     mpi2prv -f a/TRACE.mpits -- -f b/TRACE.mpits -no-keep-mpits -o both.prv; rmdir a b)");
  CHECK(sandbox.load("both.prv").tasks_of_applications == Values{1, 1});
}
