#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include "extrae/tracer.h"
#include "shared/config/configured.h"
#include "support/scenario.h"

using namespace test;

namespace {

constexpr int64_t kFlushType = 40000003;
constexpr int64_t kLostType = 40000900;

// How many events the row had recorded when it first wrote its buffer; 0 if it never had to.
int64_t events_before_flush(const PrvFile& trace, size_t row) {
  const auto flushes = events_of(trace, kFlushType, row);
  if (flushes.size() <= (row == 0 ? 2 : 0)) return 0;
  return std::ranges::count_if(
      events_of(trace, 1000 + static_cast<int64_t>(row)),
      [&](const PrvFile::Event& event) { return event.time <= flushes.front().time; });
}

void check_buffer(const PrvFile& trace, size_t row, int64_t kibibytes) {
  const int64_t events = events_before_flush(trace, row);
  CHECK(events * 8 <= kibibytes * 1024 + 64);
  CHECK(events * 8 >= (kibibytes - 16) * 1000);
}

}  // namespace

// EVENTS [kill|flush]: type 1001 from a thread, then 1000 from the first.
TRACED_PROGRAM(fill_buffers) {
  const uint64_t count = std::stoull(arguments.at(0));
  const std::string then = arguments.size() > 1 ? arguments[1] : "";
  Extrae_init();
  define_type(1000, "Count");
  std::thread(emit_range, 1001, 1, count).join();
  emit_range(1000, 1, count);
  if (then == "kill") kill(getpid(), SIGKILL);
  if (then != "flush") return;
  Extrae_flush();
  emit_range(1000, count + 1, 2 * count);
}

TEST_CASE("a buffer is written when it has the size that was asked for") {
  const Sandbox sandbox;
  write_xml(sandbox, "<buffer enabled='yes'><size enabled='yes'>4096</size></buffer>");
  const std::map<std::string, std::array<int64_t, 2>> kibibytes_of_rows{
      {"EXTRAE_BUFFER_SIZE=50", {16, 16}},
      {"EXTRAE_BUFFER_SIZE=40960", {640, 640}},
      {"EXTRAE_BUFFER_BYTES=320k EXTRAE_THREAD_BUFFER_BYTES=32K EXTRAE_BUFFER_SIZE=50", {320, 32}},
      {"VT_BUFFER_SIZE=1M", {717, 103}},
      {"VT_BUFFER_SIZE=512k VT_THREAD_BUFFER_SIZE=1", {512, 100}},
      {"EXTRAE_CONFIG_FILE=extrae.xml", {64, 64}},
      {"EXTRAE_CONFIG_FILE=extrae.xml EXTRAE_BUFFER_BYTES=128K", {128, 128}}};
  for (const auto& [settings, kibibytes] : kibibytes_of_rows) {
    INFO(std::string(settings));
    sandbox.succeed("rm -rf set-0 TRACE.mpits");
    CHECK(sandbox.succeed(settings + " EXTRAE_ON=1 scenario fill_buffers 100000").err == "");
    const PrvFile trace = sandbox.merge();
    CHECK(trace.merger_said == "");
    for (const size_t row : {0, 1}) {
      CHECK(values_of(trace, 1000 + static_cast<int64_t>(row)) == range(1, 100'000));
      check_buffer(trace, row, kibibytes.at(row));
    }
  }
}

TEST_CASE("a large buffer is never written while the program runs, and survives a kill") {
  const Sandbox sandbox;
  sandbox.run("EXTRAE_ON=1 EXTRAE_BUFFER_SIZE=5000000 scenario fill_buffers 100000 kill");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == range(1, 100'000));
  CHECK(values_of(trace, kFlushType).empty());
}

TEST_CASE("with a large buffer and no room in the file every event is kept or counted") {
  const Sandbox sandbox;
  sandbox.succeed("ulimit -f 500; EXTRAE_ON=1 EXTRAE_BUFFER_BYTES=128K scenario fill_buffers 100000");
  const PrvFile trace = sandbox.merge();
  const size_t kept = values_of(trace, 1000).size() + values_of(trace, 1001).size();
  CHECK_HAS(trace.merger_said, "lost " + std::to_string(200'000 - kept) + " records");
  CHECK(count_lines(trace.merger_said) == 1);
  CHECK(!values_of(trace, kLostType).empty());
}

TEST_CASE("a circular buffer keeps at least its size of the newest records of the process") {
  for (const int64_t size : {1000, 140'000}) {
    const Sandbox sandbox;
    const int64_t count = size * 3 + 50'000;
    write_xml(sandbox, "<buffer enabled='yes'><size enabled='yes'>" + std::to_string(size) +
                           "</size><circular enabled='yes'/></buffer>");
    sandbox.succeed("EXTRAE_CONFIG_FILE=extrae.xml scenario fill_buffers " + std::to_string(count) +
                    " flush");
    const PrvFile trace = sandbox.merge();
    const Values kept = values_of(trace, 1000);
    REQUIRE(std::ssize(kept) >= 2 * size);  // these take 8 bytes each
    CHECK(std::ssize(kept) < 2 * count);
    CHECK(kept == range(kept.front(), 2 * count));
    CHECK(values_of(trace, 1001).empty());
    CHECK(trace.type_names.at(1000) == "Count");
    sandbox.succeed("extrae check .; extrae merge . -o out.pftrace");
  }
}

// It tries to go on after the limit, and names its type only then.
TRACED_PROGRAM(outgrow_the_file) {
  emit_range(1000, 1, 200'000);
  Extrae_restart();
  Extrae_event(1002, 1);
  for (unsigned id = 0; id < 100'000 && Extrae_is_recording() == 0; ++id) Extrae_resume_virtual_thread(id);
  define_type(1000, "Count");
  if (Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED) std::abort();
}

TEST_CASE("recording ends at the size limit, unless the minimum time has not passed") {
  const Sandbox sandbox;
  for (const std::string buffer : {"", "EXTRAE_BUFFER_BYTES=64M EXTRAE_MINIMUM_TIME=1ns"}) {
    const Result result =
        sandbox.succeed(buffer + " EXTRAE_ON=1 EXTRAE_FILE_SIZE=1 scenario outgrow_the_file");
    CHECK_HAS(result.err, "has reached the size limit of 1 MiB");
    const PrvFile trace = sandbox.merge();
    const Values kept = values_of(trace, 1000);
    CHECK(kept == range(1, std::ssize(kept)));
    CHECK(kept.size() > 120'000);
    CHECK(std::stoi(sandbox.succeed("cat set-0/*.mpit | wc -c; rm -r set-0 TRACE.mpits").out) <
          (1024 + 280) * 1024);
    CHECK(values_of(trace, 1002).empty());
    CHECK(states_of(trace, 0).back() == 14);
    CHECK(trace.type_names.at(1000) == "Count");
    CHECK_HAS(trace.merger_said, "stopped recording at its file-size limit");
  }
  write_xml(sandbox, R"(<storage enabled="yes"><size enabled="yes">1</size></storage>
                        <others enabled="yes"><minimum-time enabled="yes">1H</minimum-time></others>)");
  CHECK(sandbox.succeed("EXTRAE_CONFIG_FILE=extrae.xml scenario outgrow_the_file").err == "");
  CHECK(values_of(sandbox.merge(), 1000) == range(1, 200'000));
}
