#include "support/sandbox.h"

using namespace test;
using Labels = std::map<int64_t, std::string>;

namespace {

// With -Xcheck:jni, any misuse of JNI shows on stdout.
std::string java(const std::string& words) {
  return "java -Xcheck:jni -cp \"$BUILD/lib/javatrace.jar:$BUILD/tests/scenarios.jar\" " + words;
}

}  // namespace

TEST_CASE("every method of Wrapper works with one system property and no library path") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(java("-Dextrae.output=run.prv Scenarios everything"));
  const PrvFile trace = sandbox.load("run.prv");
  CHECK(result.out + result.err == std::to_string(values_of(trace, 40000036).at(0)));
  CHECK(trace.row_names == Texts{"main", "a worker with a long name"});
  CHECK(values_of(trace, 1000) == Values{1, -5});
  CHECK(values_of(trace, 4294967291) == Values{INT64_MIN});
  CHECK(values_of(trace, 0).size() == 1000);
  CHECK(events_of(trace, 1001).at(0).line == events_of(trace, 1002).at(0).line);
  CHECK(trace.labels.at(1000) == Labels{{1, "Work 😀"}, {-5, "a b \uFFFD"}});
  CHECK(trace.labels.at(1001) == Labels{{1, "é€"}});
  CHECK(trace.type_names.at(1002) == "Bare");
  CHECK(trace.labels.at(60000119).at(values_of(trace, 60000119).at(0)) == "Solver.java:12");
  CHECK(arrows_of(trace) == Texts{"0>1 size=64 tag=7"});
  CHECK(sandbox.merge("--task-view").row_names == Texts{"Virtual thread 1099511627776", "main"});
}

TEST_CASE("Java defines many long labels in one call") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_ON=1 " + java("Scenarios manyLabels")).out == "");
  const Labels labels = sandbox.merge().labels.at(1000);
  CHECK(labels.size() == 1000);
  CHECK(labels.at(999) == std::string(197, '0') + "999");
}

TEST_CASE("Java's ids may be set late and the thread id is the calling thread's") {
  const Sandbox sandbox;
  for (const std::string tracing : {"", "EXTRAE_ON=1 "}) {
    CHECK(sandbox.succeed(tracing + java("Scenarios identities")).out == "0/1 0/1,1/2 2/3,1/2 0/3,");
  }
  const PrvFile trace = sandbox.merge();
  CHECK(trace.row_names == Texts{"THREAD 1.1.1", "main", "THREAD 1.2.2", "chooser"});
  CHECK(values_of(trace, 1000, 1) == Values{1, 3});
  CHECK(values_of(trace, 1000, 3) == Values{2});
}

TEST_CASE("null and mismatched arguments neither crash the JVM nor vanish") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed("EXTRAE_ON=1 " + java("Scenarios badArguments"));
  CHECK(result.out == "");
  CHECK(count_lines(result.err) == 6);
  const PrvFile trace = sandbox.merge();
  CHECK_HAS(trace.merger_said, "dropped 16 records because of null or mismatched arguments");
  CHECK(values_of(trace, 1000) == Values{1});
  CHECK(trace.type_names.at(1000) == "Lengths differ");
  CHECK(trace.labels.at(1001) == Labels{{2, "two"}});
  CHECK(trace.labels.at(1002) == Labels{{1, "one"}});
}

TEST_CASE("a killed JVM keeps its events and its threads' names") {
  const Sandbox sandbox;
  sandbox.succeed("touch log; EXTRAE_ON=1 " + java("Scenarios waitForKill >log &") +
                  "until [ $(wc -l <log) = 4 ]; do sleep 0.02; done; kill -9 $!; wait $! || true");
  const PrvFile trace = sandbox.merge();
  CHECK(trace.type_names.at(1000) == "Count");
  for (size_t row = 1; row <= 4; ++row) {
    CHECK(trace.row_names.at(row) == "pool-1-thread-" + std::to_string(row));
    CHECK(values_of(trace, 1000, row) == range(1, 50'000));
  }
}

TEST_CASE("the trace is written after shutdown hooks and the JVM keeps its status") {
  const Sandbox sandbox;
  CHECK(
      sandbox.run("EXTRAE_OUTPUT=no.prv " + java("-Dextrae.output=yes.prv Scenarios exitWithHook")).status ==
      3);
  CHECK(!sandbox.has("no.prv"));
  const PrvFile trace = sandbox.load("yes.prv");
  CHECK(trace.row_names == Texts{"main", "hook"});
  CHECK(values_of(trace, 1000) == Values{1, 2});
}

TEST_CASE("a program's own Wrapper binds under either library name") {
  for (const std::string library : {"javaseqtrace", "javatrace"}) {
    const Sandbox sandbox;
    sandbox.succeed(
        "extrae run -o out.prv java -cp \"$BUILD/tests/own_copy.jar\" es.bsc.cepbatools.extrae.Wrapper " +
        library);
    const PrvFile trace = sandbox.load("out.prv");
    CHECK(trace.labels.at(1000) == Labels{{1, "one"}});
    CHECK(trace.labels.at(1001) == Labels{{2, "two"}});
    CHECK(values_of(trace, 1000, 1) == Values{1});
    CHECK(trace.row_names.at(1) == "main");
  }
}

TEST_CASE("the shim exports only JNI names") {
  const Result result =
      Sandbox().succeed(R"(nm -D --defined-only -j "$BUILD/lib/libjavaseqtrace.so" | grep -v ^Java_)");
  CHECK(result.out == "JNI_OnLoad\n");
}
