#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <set>

#include "extrae/legacy.h"
#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;
using Labels = std::map<int64_t, std::string>;

TRACED_PROGRAM(labelled_events) {
  Extrae_event(999, 1);
  Extrae_init();
  define_type(1000, "Phase", {{0, "Outside"}, {1, "Load"}, {2, "Solve"}});
  define_type(1000, "Phase renamed", {{2, "Solve again"}, {3, "Store"}});
  define_type(1002, "Never emitted");
  Extrae_event(1000, 1);
  SEQtrace_event(1000, 2);
  const std::array<extrae_type_t, 4> types{2000, 1001, 1000, 1001};
  const std::array<extrae_value_t, 4> values{7, 4096, 3, 4097};
  Extrae_nevent(4, types.data(), values.data());
  Extrae_nevent(0, nullptr, nullptr);
  Extrae_eventandcounters(1000, 0);
  Extrae_flush();
  Extrae_fini();
  Extrae_event(999, 2);
}

TEST_CASE("events and their labels reach the trace") {
  const PrvFile trace = Sandbox().trace("labelled_events");
  CHECK(values_of(trace, 999) == Values{1});
  CHECK(values_of(trace, 1000) == Values{1, 2, 3, 0});
  CHECK(values_of(trace, 1001) == Values{4096, 4097});
  CHECK(events_of(trace, 2000).at(0).line == events_of(trace, 1001).at(1).line);
  CHECK(trace.type_names.at(1000) == "Phase");
  CHECK(trace.type_names.at(1002) == "Never emitted");
  CHECK(trace.labels.at(1000) == Labels{{0, "Outside"}, {1, "Load"}, {2, "Solve"}, {3, "Store"}});
  CHECK_HAS(trace.merger_said, R"("Phase" rather than "Phase renamed")");
}

TEST_CASE("the tracer's start and flushes are visible as events and states") {
  const PrvFile trace = Sandbox().trace("labelled_events");
  CHECK(values_of(trace, 40000001) == Values{1, 0});
  CHECK(values_of(trace, 40000002) == Values{1, 0});
  CHECK(values_of(trace, 40000003) == Values{1, 0, 1, 0});
  CHECK(states_of(trace, 0) == Values{1, 15, 1, 12, 1, 12, 1});
  CHECK(trace.type_names.at(40000003) == "Flushing Traces");
}

TRACED_PROGRAM(extremes) {
  define_type(1000, "Extremes", {{1ULL << 32, "2^32"}, {1ULL << 63, "2^63"}, {~0ULL, "all ones"}});
  for (const extrae_value_t value : {0ULL, 1ULL << 32, (1ULL << 63) - 1, 1ULL << 63, ~0ULL})
    Extrae_event(1000, value);
  for (const extrae_type_t type : {0U, 0x80000000U, 0xFFFFFFFFU, 50000001U}) Extrae_event(type, 3);
  const std::string long_label(5000, 'x');
  define_type(
      1001, "",
      {{1, R"(say "hi")"}, {2, "two\nEVENT_TYPE"}, {3, "caf\xE9 😀"}, {4, ""}, {5, long_label.c_str()}});
}

TEST_CASE("extreme numbers and odd labels survive") {
  const PrvFile trace = Sandbox().trace("extremes");
  CHECK(values_of(trace, 1000) == Values{0, int64_t{1} << 32, INT64_MAX, INT64_MIN, -1});
  CHECK(trace.labels.at(1000) == Labels{{int64_t{1} << 32, "2^32"}, {INT64_MIN, "2^63"}, {-1, "all ones"}});
  for (const int64_t type : {0L, 0x80000000L, 0xFFFFFFFFL, 50000001L})
    CHECK(values_of(trace, type) == Values{3});
  CHECK(trace.type_names.at(1001) == "Type 1001");
  CHECK(trace.labels.at(1001) ==
        Labels{{1, R"(say "hi")"}, {2, "two EVENT_TYPE"}, {3, R"(caf\xe9 😀)"}, {5, std::string(5000, 'x')}});
}

TRACED_PROGRAM(overlong_label) { define_type(1000, (std::string(7999, 'x') + "é and more").c_str()); }

TEST_CASE("a label beyond the limit is cut between characters with a warning") {
  const Sandbox sandbox;
  CHECK_HAS(sandbox.succeed("EXTRAE_ON=1 scenario overlong_label").err, "longer than 8000 bytes");
  CHECK(sandbox.merge().type_names.at(1000) == std::string(7999, 'x'));
}

TRACED_PROGRAM(growing_definition) {
  std::vector<std::string> texts(1500);
  std::map<extrae_value_t, const char*> labels;
  for (size_t value = 0; value < texts.size(); ++value) {
    texts[value] = "region " + std::to_string(value);
    labels[value] = texts[value].c_str();
    define_type(1000, "Region", labels);
  }
}

TEST_CASE("redefining a growing list stores each label once") {
  const Sandbox sandbox;
  const PrvFile trace = sandbox.trace("growing_definition");
  CHECK(trace.labels.at(1000).size() == 1500);
  CHECK(trace.merger_said == "");
  CHECK(sandbox.succeed("extrae dump . | grep -c value_label").out == "1500\n");
}

TRACED_PROGRAM(wide_call) {
  const std::vector<extrae_type_t> types(60'000, 1000);
  std::vector<extrae_value_t> values(types.size());
  std::iota(values.begin(), values.end(), 1);
  Extrae_nevent(static_cast<unsigned>(types.size()), types.data(), values.data());
}

TEST_CASE("one call with more events than a buffer holds keeps one timestamp") {
  const PrvFile trace = Sandbox().trace("wide_call");
  CHECK(values_of(trace, 1000) == range(1, 60'000));
  CHECK(events_of(trace, 1000).front().time == events_of(trace, 1000).back().time);
}

TRACED_PROGRAM(many_events) { emit_range(60'001'000, 1, 500'000); }

TEST_CASE("a typical event takes 8 bytes") {
  const Sandbox sandbox;
  const PrvFile trace = sandbox.trace("many_events");
  CHECK(values_of(trace, 60'001'000) == range(1, 500'000));
  CHECK(values_of(trace, 40000003).size() > 20);
  CHECK(std::stoi(sandbox.succeed("cat set-0/* | wc -c").out) < 500'000 * 8.05);
}

// Prints the least and the most that the clock says can lie between the two events.
TRACED_PROGRAM(timed_pair) {
  const auto now = [] {
    return static_cast<long long>(std::chrono::steady_clock::now().time_since_epoch().count());
  };
  Extrae_init();
  const long long before_first = now();
  Extrae_event(1000, 1);
  const long long after_first = now();
  usleep(150'000);
  const long long before_second = now();
  Extrae_event(1000, 0);
  std::printf("%lld %lld\n", before_second - after_first, now() - before_first);
  static_cast<void>(std::fflush(stdout));
  if (!arguments.empty()) _exit(0);
}

TEST_CASE("times agree with the system clock on either timer and after a crash") {
  for (const std::string clock : {"auto", "system"}) {
    for (const char* ending : {"", " crash"}) {
      const Sandbox sandbox;
      const std::string bounds =
          sandbox.succeed("EXTRAE_ON=1 EXTRAE_CLOCK=" + clock + " scenario timed_pair" + ending).out;
      const auto events = events_of(sandbox.merge(), 1000);
      constexpr int64_t kAnchorError = 20'000;
      CHECK(events.at(1).time - events.at(0).time >= std::stoll(bounds) - kAnchorError);
      CHECK(events.at(1).time - events.at(0).time <=
            std::stoll(bounds.substr(bounds.find(' '))) + kAnchorError);
      if (clock == "system") CHECK_HAS(sandbox.succeed("extrae dump .").out, "clock=system");
    }
  }
}

TRACED_PROGRAM(null_arguments) {
  const extrae_type_t type = 1000;
  const unsigned two = 2;
  Extrae_nevent(3, nullptr, nullptr);
  Extrae_nevent(3, nullptr, nullptr);
  Extrae_define_event_type(nullptr, nullptr, nullptr, nullptr, nullptr);
  Extrae_define_event_type(&type, "Kept", &two, nullptr, nullptr);
  Extrae_emit_CombinedEvents(nullptr);
  Extrae_init_CombinedEvents(nullptr);
  Extrae_init_UserCommunication(nullptr);
  Extrae_get_version(nullptr, nullptr, nullptr);
  Extrae_set_thread_name(0, nullptr);
  Extrae_register_function_address(&type, nullptr, "file", 1);
  Extrae_event(1000, 1);
}

TEST_CASE("null arguments are reported once each and counted") {
  const Sandbox sandbox;
  CHECK(count_lines(sandbox.succeed("EXTRAE_ON=1 scenario null_arguments").err) == 6);
  const PrvFile trace = sandbox.merge();
  CHECK(trace.type_names.at(1000) == "Kept");
  CHECK(values_of(trace, 1000) == Values{1});
  CHECK_HAS(trace.merger_said, "dropped 12 records");
  CHECK(sandbox.succeed("scenario null_arguments").err == "");
}

namespace {

[[gnu::noinline]] unsigned long long mark_caller(unsigned level) {
  const unsigned long long address = Extrae_user_function_at_level(1, level);
  Extrae_user_function(0);
  return address == reinterpret_cast<uintptr_t>(__builtin_return_address(0)) ? 1 : 0;
}

}  // namespace

TRACED_PROGRAM(code_locations) {
  static constexpr char kMadeUp = 0;
  const auto address = reinterpret_cast<uintptr_t>(&kMadeUp);
  Extrae_register_codelocation_type(3000, 3001, "Task function", "Task line");
  Extrae_event(3000, address);
  Extrae_event(3001, address);
  Extrae_event(3000, 0x1234);
  Extrae_event(3000, 0);
  Extrae_register_function_address(&kMadeUp, "made_up", "made_up.c", 42);
  Extrae_function_from_address(60000019, &kMadeUp);
  Extrae_function_from_address(60000019, nullptr);
  Extrae_event(1000, mark_caller(0));
  Extrae_event(1000, mark_caller(1));
}

TEST_CASE("addresses become labelled functions and lines") {
  const PrvFile trace = Sandbox().trace("code_locations");
  const auto labels_of = [&](int64_t type) {
    Texts labels;
    for (const int64_t value : values_of(trace, type)) labels.push_back(trace.labels.at(type).at(value));
    labels.resize(std::min<size_t>(labels.size(), type < 60000000 ? 3 : 2));
    return labels;
  };
  CHECK(labels_of(3000) == Texts{"made_up", "0x1234", "End"});
  CHECK(labels_of(3001) == Texts{"made_up.c:42"});
  CHECK(labels_of(60000019) == Texts{"made_up", "End"});
  CHECK(labels_of(60000119) == Texts{"made_up.c:42", "End"});
  CHECK(trace.type_names.at(3001) == "Task line");
  CHECK(values_of(trace, 1000) == Values{0, 1});
}
