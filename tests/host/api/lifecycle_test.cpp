#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "extrae/interface.h"
#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

// Each letter is a call: init, fini, shutdown, restart, write (flush), event, query, define, chdir, Java's
// Init and Fini, and a thread that emits. Events count up from 1.
TRACED_PROGRAM(calls) {
  extrae_value_t next = 0;
  for (const char call : arguments.at(0)) {
    switch (call) {
      case 'i': Extrae_init(); break;
      case 'f': Extrae_fini(); break;
      case 's': Extrae_shutdown(); break;
      case 'r': Extrae_restart(); break;
      case 'w': Extrae_flush(); break;
      case 'e': Extrae_event(1000, ++next); break;
      case 'q': std::printf("%d", Extrae_is_initialized()); break;
      case 'd': define_type(1000, "Phase"); break;
      case 'c': std::filesystem::current_path("/"); break;
      case 'I': Extrae_get_interface()->init(EXTRAE_FRONT_END_JAVA); break;
      case 'F': Extrae_get_interface()->fini(EXTRAE_FRONT_END_JAVA); break;
      case 't': std::thread([&] { Extrae_event(1000, ++next); }).join(); break;
      default: std::abort();
    }
  }
}

TEST_CASE("tracing starts at load and ends at exit") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_ON=1 scenario calls qee").out == "1");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == Values{1, 2});
  CHECK(trace.merger_said == "");
  CHECK(sandbox.succeed("ls set-0 | sed 's/.*[.]//'").out == "mpit\n");
}

TEST_CASE("repeated init and fini give one trace") {
  const PrvFile trace = Sandbox().trace("calls dieieffe");
  CHECK(values_of(trace, 1000) == Values{1, 2});
  CHECK(values_of(trace, 40000001) == Values{1, 0});
}

TEST_CASE("init after fini continues the same task") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_ON=1 scenario calls diesfqeiqetf").out == "01");
  const PrvFile trace = sandbox.merge();
  CHECK(trace.threads_of_tasks == Values{2});
  CHECK(values_of(trace, 1000, 0) == Values{1, 3});
  CHECK(values_of(trace, 1000, 1) == Values{4});
  sandbox.succeed("extrae merge $(tail -1 TRACE.mpits | cut -d' ' -f1) -o second.prv");
  CHECK(sandbox.load("second.prv").type_names.at(1000) == "Phase");
}

TEST_CASE("the last front-end to hold the run ends it") {
  CHECK(values_of(Sandbox().trace("calls iIeFefe"), 1000) == Values{1, 2});
  CHECK(values_of(Sandbox().trace("calls eFe"), 1000) == Values{1});
}

TEST_CASE("while off every call does nothing and only init says why") {
  const Sandbox sandbox;
  const Result asked = sandbox.succeed("scenario calls dewsrtiiqewsrff");
  CHECK(asked.out == "0");
  CHECK(count_lines(asked.err) == 1);
  CHECK_HAS(asked.err, "set EXTRAE_OUTPUT=");
  CHECK(sandbox.succeed("scenario calls dewsrtf; EXTRAE_ON=0 scenario calls ief").err == "");
  CHECK_HAS(sandbox.succeed("EXTRAE_ON=yes scenario calls e").err,
            "ignoring EXTRAE_ON=yes: it must be 1 or 0");
  CHECK(sandbox.succeed("ls -A").out == "");
}

TEST_CASE("the start can be left to init and labels from before it are kept") {
  const Sandbox sandbox;
  const std::string deferred = "EXTRAE_ON=1 EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE=yes scenario calls ";
  CHECK(sandbox.succeed(deferred + "qe; ls -A").out == "0");
  sandbox.succeed(deferred + "deie");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == Values{2});
  CHECK(trace.type_names.at(1000) == "Phase");
}

TEST_CASE("a pause drops events and shows as a state") {
  const PrvFile trace = Sandbox().trace("calls iesetdsreresf");
  CHECK(values_of(trace, 1000) == Values{1, 4, 5});
  CHECK(values_of(trace, 40000012) == Values{0, 1, 1, 0});
  CHECK(states_of(trace, 0) == Values{1, 15, 1, 14, 1, 14, 12, 14});
  CHECK(trace.type_names.at(1000) == "Phase");
}

TEST_CASE("settings choose the directories and the prefix") {
  const Sandbox sandbox;
  sandbox.succeed(
      R"(EXTRAE_ON=$'1\r' EXTRAE_DIR=scratch EXTRAE_FINAL_DIR=a/b EXTRAE_PROGRAM_NAME=job scenario calls cie
                     ls a/b/set-0/job@*.mpit; rmdir scratch; extrae merge a/b/job.mpits -o out.prv)");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
}

TEST_CASE("EXTRAE_OUTPUT writes its files where the program started and prints nothing") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed("EXTRAE_OUTPUT='a.prv, new dir/b.prv' scenario calls ce");
  CHECK(result.out + result.err == "");
  CHECK(values_of(sandbox.load("a.prv"), 1000) == Values{1});
  CHECK(values_of(sandbox.load("new dir/b.prv"), 1000) == Values{1});
}

TEST_CASE("an output that cannot be written leaves the raw files and the host's status") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed("EXTRAE_OUTPUT=trace.txt scenario calls ief");
  CHECK_HAS(result.err, "the extension picks the format");
  CHECK_HAS(result.err, "extrae merge " + sandbox.directory().string());
  CHECK(values_of(sandbox.merge(), 1000) == Values{1});
}

TEST_CASE("processes that share EXTRAE_OUTPUT leave the whole run") {
  const Sandbox sandbox;
  sandbox.succeed("for id in 0 1 2 3 4 5; do EXTRAE_OUTPUT=all.prv scenario mark 7 $id & done; wait");
  CHECK(values_of(sandbox.load("all.prv"), 1000) == Values(6, 7));
}

TEST_CASE("a preloaded shell leaves no trace of itself") {
  const Sandbox sandbox;
  const Result result =
      sandbox.run("EXTRAE_ON=1 LD_PRELOAD=$BUILD/lib/libpttrace.so bash -c 'ls; scenario calls qe; exit 3'");
  CHECK(result.status == 3);
  CHECK(result.out + result.err == "1");
  CHECK(count_lines(sandbox.read("TRACE.mpits")) == 1);
}

TRACED_PROGRAM(option_mask) {
  std::printf("%d ", Extrae_get_interface()->get_options());
  Extrae_set_options(EXTRAE_MPI_OPTION);
  std::printf("%d", Extrae_get_interface()->get_options());
  Extrae_set_options(EXTRAE_DISABLE_ALL_OPTIONS);
  Extrae_event(1000, 1);
}

TEST_CASE("modules can read the option mask and it does not stop user events") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_ON=1 scenario option_mask").out == "1023 8");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1});
}
