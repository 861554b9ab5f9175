#include <array>

#include "support/sandbox.h"
#include "support/synthetic_file.h"

using namespace test;
using namespace extrae::format;

namespace {

Values times_of(const PrvFile& trace, int64_t type) {
  Values times;
  for (const PrvFile::Event& event : events_of(trace, type)) times.push_back(event.time);
  return times;
}

// Task 1 is on a host that booted 5 s earlier. By the wall clocks it starts 100 ns after task 0, and leaves
// the barrier 30 ns after it.
void save_two_hosts(const Sandbox& sandbox) {
  for (const uint32_t task : {0U, 1U}) {
    const uint64_t start = task == 0 ? 1000 : 5'000'001'100;
    SyntheticFile file(task + 1, start);
    file.header().status.task = task;
    file.header().clock_domain = task;
    file.header().host = {static_cast<char>('a' + task)};
    file.header().start.wall_ns = 7000 + 100 * task;
    file.record(0, start + (task == 0 ? 200 : 130), Tag::kBarrierExit, 0);
    file.event(1, start + 500, 1000, task);
    file.save(sandbox.directory());
  }
}

}  // namespace

TEST_CASE("ticks follow a counter whose rate changes between anchors") {
  constexpr uint64_t kSecond = 1'000'000'000;
  SyntheticFile file(1, 0);
  file.header().tick_source = TickSource::kCpuCounter;
  file.record(0, 0, Tag::kClockAnchor, 0, packed(ClockAnchor{2 * kSecond, kSecond, 0}));
  file.record(0, 0, Tag::kClockAnchor, 0, packed(ClockAnchor{6 * kSecond, 2 * kSecond, 0}));
  for (const uint64_t ticks : {kSecond, 4 * kSecond, 10 * kSecond}) file.event(1, ticks, 1000, 1);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  CHECK(times_of(sandbox.merge(), 1000) == Values{500'000'000, 1'500'000'000, 3'000'000'000});
}

TEST_CASE("a step of the counter between two processes moves no event") {
  constexpr uint64_t kSecond = 1'000'000'000;
  // The counter gains 2 ticks in a nanosecond. Without a step the second process would start at 26 billion.
  for (const uint64_t second_start : {uint64_t{1}, 21 * kSecond, 26 * kSecond, 9000 * kSecond}) {
    CAPTURE(second_start);
    const Sandbox sandbox;
    for (const uint32_t task : {0U, 1U}) {
      const uint64_t ticks = task == 0 ? 20 * kSecond : second_start;
      const uint64_t ns = (10 + 3 * task) * kSecond;
      SyntheticFile file(task + 1, ticks);
      file.header().tick_source = TickSource::kCpuCounter;
      file.header().status.task = task;
      file.header().start.monotonic_ns = ns;
      file.record(0, ticks, Tag::kClockAnchor, 0, packed(ClockAnchor{ticks + 2 * kSecond, ns + kSecond, 0}));
      file.event(1, ticks + kSecond, 1000, 1);
      file.event(1, ticks + 3 * kSecond, 1000, 2);
      file.save(sandbox.directory());
    }
    CHECK(times_of(sandbox.merge(), 1000) ==
          Values{500'000'000, 1'500'000'000, 3'500'000'000, 4'500'000'000});
  }
}

TEST_CASE("time never runs backwards on a row") {
  SyntheticFile file(1);
  for (const uint64_t ticks : {900, 1500, 1400, 1600}) file.event(1, ticks, 1000, ticks);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == Values{900, 1500, 1400, 1600});
  CHECK(times_of(trace, 1000) == Values{0, 500, 500, 600});
}

TEST_CASE("hosts are aligned at the barrier or else by their wall clocks") {
  const Sandbox sandbox;
  save_two_hosts(sandbox);
  const PrvFile trace = sandbox.merge();
  CHECK(trace.cpus_of_nodes == Values{1, 1});
  CHECK(times_of(trace, 1000) == Values{500, 570});
  sandbox.succeed("mpi2prv -f TRACE.mpits -no-syn -o wall.prv");
  CHECK(times_of(sandbox.load("wall.prv"), 1000) == Values{500, 600});
}

TEST_CASE("a receive that was recorded before its send is moved and reported") {
  SyntheticFile file(1);
  file.message(1, 1100, Tag::kReceive, 0, 7);
  file.message(2, 1350, Tag::kSend, 0, 7);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = sandbox.merge();
  CHECK(trace.messages.at(0).received == 350);
  CHECK_HAS(trace.merger_said, "moved the arrival of 1 message to the time of sending, by at most 250 ns");
}

namespace {

// Each message is sender, receiver, and the two times since the start, which by the wall clocks is shared.
PrvFile merge_hosts(uint32_t hosts, const std::vector<std::array<uint32_t, 4>>& messages) {
  const Sandbox sandbox;
  for (uint32_t host = 0; host < hosts; ++host) {
    SyntheticFile file(host + 1, 1000);
    file.header().status.task = host;
    file.header().clock_domain = host;
    file.header().host = {static_cast<char>('a' + host)};
    file.event(1, 1000, 1000, host);
    uint32_t stream = 1;
    for (const auto& [sender, receiver, sent, received] : messages) {
      ++stream;
      if (sender == host) file.message(stream, 1000 + sent, Tag::kSend, receiver, stream);
      if (receiver == host) file.message(stream, 1000 + received, Tag::kReceive, sender, stream);
    }
    file.save(sandbox.directory());
  }
  return sandbox.merge();
}

}  // namespace

TEST_CASE("hosts are shifted by the least that puts every arrival after its send") {
  // b is 300 ns behind a. Moving it would make its message to c early, so c follows by 250.
  const PrvFile trace =
      merge_hosts(4, {{0, 1, 500, 200}, {1, 2, 600, 650}, {2, 0, 700, 2000}, {3, 0, 10, 20}});
  CHECK(values_of(trace, 1000) == Values{0, 3, 2, 1});
  CHECK(times_of(trace, 1000) == Values{0, 0, 250, 300});
  CHECK(trace.messages.size() == 4);
  CHECK_HAS(trace.merger_said,
            "2 hosts so that messages arrive after they are sent; the largest shift is 300 ns, on b");
  CHECK(count_lines(trace.merger_said) == 1);
}

TEST_CASE("when no shift of hosts can mend every message the rest are moved as little as can be") {
  const PrvFile trace = merge_hosts(2, {{0, 1, 500, 200}, {1, 0, 9000, 9100}});
  CHECK_HAS(trace.merger_said, "the largest shift is 200 ns");
  CHECK_HAS(trace.merger_said, "moved the arrival of 2 messages to the time of sending, by at most 100 ns");
}

TEST_CASE("processes with other host names and clocks that are far apart share a timeline") {
  const Sandbox sandbox;
  if (!sandbox.can("unshare -rf --uts --time --monotonic 1 true", "make time and UTS namespaces")) return;
  for (const std::string clock : {"auto", "system"}) {
    sandbox.succeed("export EXTRAE_ON=1 EXTRAE_CLOCK=" + clock + R"(
      elsewhere() { unshare -rf --uts --time --monotonic $2 sh -c "hostname $1; $3"; }
      elsewhere first 500000 "scenario message_ends 0 's 1 1 8 0'"
      sleep 0.2  # the kernel may then give the second namespace the number of the first
      elsewhere second 1000 "scenario message_ends 1 'r 0 1 8 0'")");
    const PrvFile trace = sandbox.merge();
    CHECK(trace.merger_said.find("warning") == std::string::npos);
    CHECK_HAS(sandbox.read("merged.row"), "LEVEL NODE SIZE 2\nfirst\nsecond\n");
    CHECK(trace.messages.at(0).sent < trace.messages.at(0).received);
    CHECK(trace.duration < 1000'000'000'000);  // the clocks are 499,000 s apart
  }
}
