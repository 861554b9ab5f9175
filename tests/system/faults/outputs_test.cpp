// What a run does to the files that have its outputs' names.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

// HOW, which is exec, _exit or abort.
TRACED_PROGRAM(leave_without_exit) {
  Extrae_event(1000, 2);
  if (arguments.at(0) == "exec") execlp("true", "true", nullptr);
  if (arguments[0] == "_exit") _exit(0);
  std::abort();
}

TEST_CASE("a run that writes no trace leaves the earlier one under another name") {
  for (const std::string failure :
       {"EXTRAE_OUTPUT=out.prv scenario leave_without_exit exec",
        "EXTRAE_OUTPUT=out.prv scenario leave_without_exit _exit",
        "EXTRAE_OUTPUT=out.prv scenario leave_without_exit abort || true",
        "EXTRAE_OUTPUT=out.prv scenario silent_around_command false || true", "extrae run -o out.prv true"}) {
    const Sandbox sandbox;
    sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario mark 1; cp out.prv first; " + failure);
    CHECK(!sandbox.has("out.prv"));
    CHECK(sandbox.read("out.prv.earlier-run") == sandbox.read("first"));
    sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario mark 3");
    CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{3});
    CHECK(!sandbox.has("out.prv.earlier-run"));
  }
}

TEST_CASE("an output keeps the permissions of the file that it replaces and a link stays a link") {
  const Sandbox sandbox;
  sandbox.succeed("extrae info | grep -c otf2 >has_otf2 || true");
  const std::string outputs = sandbox.read("has_otf2") == "0\n" ? "a.prv,b.html" : "a.prv,b.html,c.otf2";
  sandbox.succeed("mkdir far; ln -s far/page.html b.html; EXTRAE_OUTPUT=" + outputs +
                  " scenario mark 1; chmod 640 ?.*");
  for (const std::string command :
       {"scenario mark 2", "extrae run scenario mark 3", "extrae merge . -o a.prv >&2"}) {
    CHECK(sandbox
              .succeed(("EXTRAE_OUTPUT=" + outputs)
                           .append(" ")
                           .append(command)
                           .append("; test -L b.html; stat -Lc %a ?.* | uniq"))
              .out == "640\n");
  }
}

TEST_CASE("an output never replaces an input") {
  const Sandbox sandbox;
  const std::string labels = "GRADIENT_NAMES\n0 Mine\n";
  sandbox.write("out.pcf", labels);
  for (const std::string command :
       {"extrae run -o out.prv touch ran", "EXTRAE_OUTPUT=out.prv scenario mark 1",
        "extrae merge . -o out.prv.gz", "mpi2prv -f TRACE.mpits -o out"}) {
    CHECK_HAS(sandbox.run("EXTRAE_LABELS=out.pcf " + command).err, "out.pcf of the input");
    CHECK(sandbox.read("out.pcf") == labels);
  }
  CHECK(!sandbox.has("ran"));
}

// COMMAND. It records on both sides of it, more than a buffer holds.
TRACED_PROGRAM(record_around_removal) {
  emit_range(1000, 1, 50'000);
  if (std::system(arguments.at(0).c_str()) != 0) std::abort();
  emit_range(1000, 50'001, 100'000);
}

TEST_CASE("the trace is whole after the program removed its directory or the raw files") {
  for (const std::string command :
       {R"(EXTRAE_OUTPUT=../out/a.prv scenario record_around_removal 'rm -r "$PWD"')",
        R"(cd ../out; EXTRAE_OUTPUT=a.prv scenario record_around_removal 'rm -r ./*')",
        R"(cd ../out; EXTRAE_OUTPUT=a.prv scenario record_around_removal 'rm -r "$PWD"')",
        R"(EXTRAE_DIR=raw EXTRAE_OUTPUT=../out/a.prv scenario record_around_removal 'rm -r raw')",
        R"(cd ../out; extrae run -o a.prv scenario record_around_removal 'rm -r "$PWD"')"}) {
    CAPTURE(command);
    const Sandbox sandbox;
    CHECK(sandbox.succeed("mkdir here out; cd here; " + command).err.find("warning") == std::string::npos);
    CHECK(values_of(sandbox.load("out/a.prv"), 1000).size() == 100'000);
  }
}

TEST_CASE("an output that has records which the raw files lack is not replaced") {
  const Sandbox sandbox;
  for (const std::string other : {"EXTRAE_DIR=elsewhere scenario mark 2", "extrae run scenario mark 2"}) {
    for (const std::string first : {"", "extrae run "}) {
      sandbox.write("other", "sleep 0.02; env -i PATH=\"$PATH\" EXTRAE_OUTPUT=out.prv " + other);
      const Result result = sandbox.succeed("rm -rf out.* set-0 elsewhere; EXTRAE_OUTPUT=out.prv " + first +
                                            "scenario mark_around_command 'sh other'");
      CHECK_HAS(result.err, "out.0001.prv, because another process wrote");
      CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{2});
      CHECK(values_of(sandbox.load("out.0001.prv"), 1000) == Values{1});
    }
  }
}

// Its child records too. It prints its id.
TRACED_PROGRAM(mark_with_pid) {
  Extrae_event(1000, getpid());
  if (std::system("scenario mark 1") != 0) std::abort();
  std::printf("%d", getpid());
}

TEST_CASE("an output's name can have the process id and the host and the time") {
  const Sandbox sandbox;
  const std::string pid = sandbox.succeed("EXTRAE_OUTPUT='%h/%p-100%%.prv' scenario mark_with_pid").out;
  const std::string host = sandbox.succeed("uname -n | tr -d '\\n'").out;
  CHECK(values_of(sandbox.load(host + "/" + pid + "-100%.prv"), 1000) == Values{std::stoll(pid)});
  CHECK(sandbox.succeed("ls \"$(uname -n)\"/*.prv | grep -c .").out == "2\n");

  sandbox.succeed(
      "EXTRAE_OUTPUT=child-%p.prv scenario silent_around_command 'scenario leave_without_exit _exit'");
  CHECK(values_of(sandbox.load(sandbox.succeed("printf %s child-*.prv").out), 1000) == Values{2});
  sandbox.succeed("rm child-*");

  const std::string timed = sandbox
                                .succeed(R"(before=$(date -u +%Y%m%d-%H%M%S-%3N)
      EXTRAE_OUTPUT=%t.prv scenario mark_with_pid >/dev/null
      printf '%s\n' $before.prv *.prv $(date -u +%Y%m%d-%H%M%S-%3N).prv | sort -c; printf %s *.prv)")
                                .out;
  CHECK(values_of(sandbox.load(timed), 1000).size() == 2);

  const std::string run = sandbox.succeed("extrae run -o 'run-%p/%h.prv' scenario mark_with_pid").out;
  CHECK(values_of(sandbox.load("run-" + run + "/" + host + ".prv"), 1000).size() == 2);
}
