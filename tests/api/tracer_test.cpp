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
    std::printf("%d", Extrae_start(&setting, 1));
    std::printf("%d", Extrae_is_recording());
    Extrae_event(1000, ++number);
    std::printf("%d", Extrae_stop());
    std::printf("%d ", Extrae_is_recording());
  }
}

TEST_CASE("a session starts regardless and its settings win and end with it") {
  const Sandbox sandbox;
  CHECK(
      sandbox.succeed("EXTRAE_ON=0 EXTRAE_OUTPUT=env.prv scenario sessions output=a.prv clock=system").out ==
      "1110 1110 ");
  CHECK(values_of(sandbox.load("a.prv"), 1000) == Values{1});
  CHECK(values_of(sandbox.load("env.prv"), 1000) == Values{2});
}

TEST_CASE("a session says what went wrong and the next one works") {
  const Sandbox sandbox;
  const Result result =
      sandbox.succeed("touch file; scenario sessions dir=file output=file/a.prv outptu=a.prv");
  CHECK(result.out == "0010 1100 1110 ");
  CHECK_HAS(result.err, "cannot create raw files in");
  CHECK_HAS(result.err, "ignoring the setting 'outptu'");
  CHECK(values_of(sandbox.merge(), 1000) == Values{3});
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
