#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

constexpr int64_t kRegionType = 60000900;

void visit(const std::string& name) {
  const extrae_region_t region = Extrae_define_region(name.c_str(), "file.c", 1);
  if (Extrae_enter(region) != 0) Extrae_leave(region);
}

Texts regions_entered(const PrvFile& trace, size_t row = kAnyRow) {
  Texts names;
  for (const int64_t value : values_of(trace, kRegionType, row)) {
    if (value != 0) names.push_back(trace.labels.at(kRegionType).at(value));
  }
  return names;
}

}  // namespace

// Each argument is a session, with a setting NAME=VALUE. It records its own number, and prints what it is
// told.
TRACED_PROGRAM(sessions) {
  extrae_value_t number = 0;
  for (const std::string& argument : arguments) {
    const std::string name = argument.substr(0, argument.find('='));
    const extrae_setting_t setting{name.c_str(), argument.c_str() + name.size() + 1};
    const int session = Extrae_start(&setting, 1);
    std::printf("%d", session != 0 ? 1 : 0);
    std::printf("%d", Extrae_is_recording());
    Extrae_event(1000, ++number);
    std::printf("%d", Extrae_stop(session));
    std::printf("%d ", Extrae_is_recording());
  }
}

TEST_CASE("a session starts regardless and its settings win and end with it") {
  const Sandbox sandbox;
  CHECK(
      sandbox.succeed("EXTRAE_ON=0 EXTRAE_OUTPUT=env.prv scenario sessions output=a.prv clock=system").out ==
      "1111 1111 ");
  CHECK(values_of(sandbox.load("a.prv"), 1000) == Values{1});
  CHECK(values_of(sandbox.load("env.prv"), 1000) == Values{1, 2});
}

TEST_CASE("a session says what went wrong and the next one works") {
  const Sandbox sandbox;
  const Result result =
      sandbox.succeed("touch file; scenario sessions dir=file output=file/a.prv outptu=a.prv");
  CHECK(result.out == "0000 1100 1110 ");
  CHECK_HAS(result.err, "cannot create raw files in");
  CHECK_HAS(result.err, "ignoring the setting 'outptu'");
  CHECK(values_of(sandbox.merge(), 1000) == Values{3});
}

// A number is an event, a name starts a session with that output, "-" stops the oldest, and "fini" is that
// call.
TRACED_PROGRAM(overlapping_sessions) {
  std::vector<int> open;
  for (const std::string& word : arguments) {
    const extrae_setting_t output{"output", word.c_str()};
    if (word == "-") {
      if (Extrae_stop(open.at(0)) == 0) std::abort();
      open.erase(open.begin());
    } else if (word == "fini") {
      Extrae_fini();
    } else if (word.ends_with(".prv")) {
      open.push_back(Extrae_start(&output, 1));
    } else {
      Extrae_event(1000, std::stoi(word));
    }
  }
}

TEST_CASE("every session writes its own outputs and none cuts the run of another short") {
  using Traces = std::map<std::string, Values>;
  const auto traces_after = [](const std::string& before, const std::string& calls) {
    const Sandbox sandbox;
    sandbox.succeed(before + " scenario overlapping_sessions " + calls);
    Traces traces;
    for (const std::string name : {"a", "b", "run"}) {
      if (sandbox.has(name + ".prv")) traces[name] = values_of(sandbox.load(name + ".prv"), 1000);
    }
    return traces;
  };
  const std::string output = "EXTRAE_OUTPUT=run.prv";
  CHECK(traces_after("", "a.prv 1 b.prv 2 - 3 - 4") == Traces{{"a", {1, 2}}, {"b", {1, 2, 3}}});
  CHECK(traces_after("", "a.prv 1 b.prv 2") == Traces{{"a", {1, 2}}, {"b", {1, 2}}});
  CHECK(traces_after("", "a.prv 1 - 2 b.prv 3 -") == Traces{{"a", {1}}, {"b", {3}}});
  CHECK(traces_after(output, "a.prv 1 -") == Traces{{"a", {1}}, {"run", {1}}});
  CHECK(traces_after(output, "1 a.prv 2 - 3") == Traces{{"a", {1, 2}}, {"run", {1, 2, 3}}});
  CHECK(traces_after(output, "1 a.prv fini 2 - 3") == Traces{{"a", {1, 2}}, {"run", {1, 2}}});
  CHECK(traces_after(output + " EXTRAE_KEEP_MPITS=0", "1 a.prv 2") == Traces{{"a", {1, 2}}, {"run", {1, 2}}});
  CHECK(traces_after("extrae run -o run.prv", "a.prv 1 - 2") == Traces{{"a", {1}}, {"run", {1, 2}}});
}

TEST_CASE("in a read-only directory the raw files go beside the output") {
  const Sandbox sandbox;
  if (!sandbox.can("unshare -rm true", "make a mount namespace")) return;
  sandbox.succeed(R"(mkdir fixed out; unshare -rm sh -ec 'mount -t tmpfs -o ro none fixed; cd fixed
                     EXTRAE_OUTPUT=../out/a.prv scenario overlapping_sessions 1')");
  CHECK(values_of(sandbox.load("out/a.prv"), 1000) == Values{1});
}

TRACED_PROGRAM(same_regions_on_two_threads) {
  const auto work = [] {
    for (int index = 0; index < 5000; ++index) visit(std::to_string(index));
  };
  const std::jthread other(work);
  work();
}

TEST_CASE("threads that define the same regions at once agree on them") {
  const Sandbox sandbox;
  const PrvFile trace = sandbox.trace("same_regions_on_two_threads");
  Texts expected;
  for (const int64_t index : range(0, 4999)) expected.push_back(std::to_string(index));
  CHECK(regions_entered(trace, 0) == expected);
  CHECK(regions_entered(trace, 1) == expected);
  CHECK(sandbox.succeed("extrae dump . | grep -c ' region region='").out == "5000\n");
}

TRACED_PROGRAM(too_many_regions) {
  for (int index = 0; index < 250'000; ++index) Extrae_define_region("old", nullptr, index);
  visit("new");
  visit("newer");
  Extrae_enter(Extrae_define_region("old", nullptr, 7));
}

TEST_CASE("regions past the limit share one name") {
  const Sandbox sandbox;
  CHECK_HAS(sandbox.succeed("EXTRAE_ON=1 scenario too_many_regions").err, "room for 250000 regions");
  CHECK(regions_entered(sandbox.merge()) == Texts{"(too many regions)", "(too many regions)", "old"});
}

TRACED_PROGRAM(regions_around_fork) {
  visit("before");
  const pid_t child = fork();
  visit(child == 0 ? "child" : "parent");
  visit("before");
  if (child != 0) waitpid(child, nullptr, 0);
}

TEST_CASE("a forked child keeps its parent's regions and numbers its own") {
  const PrvFile trace = Sandbox().trace("regions_around_fork");
  CHECK(regions_entered(trace, 0) == Texts{"before", "parent", "before"});
  CHECK(regions_entered(trace, 1) == Texts{"child", "before"});
}

TRACED_PROGRAM(scalar_events) {
  for (extrae_value_t value = 1; value <= 30'000; ++value) {
    Extrae_event2(1, value, 2, value << 32);
    Extrae_event3(3, value, 4, value, 5, value);
    Extrae_event4(6, value, 7, value, 8, value, 9, value);
  }
}

TEST_CASE("scalar events stay whole across flushes") {
  const PrvFile trace = Sandbox().trace("scalar_events");
  for (const int64_t type : {1, 3, 4, 5, 6, 7, 8, 9}) CHECK(values_of(trace, type) == range(1, 30'000));
  CHECK(values_of(trace, 2).back() == int64_t{30'000} << 32);
  CHECK(events_of(trace, 6).back().time == events_of(trace, 9).back().time);
}

TRACED_PROGRAM(unusable_places) {
  const extrae_region_t region = Extrae_define_region("region", nullptr, 0);
  const extrae_place_t no_track{0, 5, EXTRAE_CLOCK_WALL};
  const extrae_place_t no_time{Extrae_define_track("track"), 0, EXTRAE_CLOCK_NOW};
  std::printf("%d", Extrae_enter_at(&no_track, region));
  Extrae_span_at(&no_time, region, 1);
  Extrae_span_at(nullptr, region, 1);
  Extrae_mark(nullptr);
  Extrae_nevent_at(&no_time, 2, nullptr, nullptr);
  Extrae_mark_at(&no_time, std::string(20'000, 'x').c_str());
}

TEST_CASE("unusable places and texts are reported and counted") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed("EXTRAE_ON=1 scenario unusable_places");
  CHECK(result.out == "0");
  CHECK(count_lines(result.err) == 5);
  const PrvFile trace = sandbox.merge();
  CHECK_HAS(trace.merger_said, "dropped 6 records");
  CHECK(trace.labels.at(60000901).at(values_of(trace, 60000901).at(0)).size() == 8000);
}
