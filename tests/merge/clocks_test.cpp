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
