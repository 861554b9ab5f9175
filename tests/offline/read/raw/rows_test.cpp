#include <set>

#include "support/sandbox.h"
#include "support/synthetic_file.h"

using namespace test;
using extrae::format::Tag;

namespace {

PrvFile merge_tasks(const std::vector<uint32_t>& ids) {
  const Sandbox sandbox;
  for (const uint32_t id : ids) {
    SyntheticFile file(id + 1);
    file.header().status.task = id;
    file.header().status.task_count = ids.back() + 1;
    file.event(1, 1001 + id, 1000, id);
    file.save(sandbox.directory());
  }
  return sandbox.merge();
}

}  // namespace

TEST_CASE("a missing task keeps an empty row and is reported") {
  const PrvFile trace = merge_tasks({0, 2});
  CHECK(trace.threads_of_tasks == Values{1, 1, 1});
  CHECK(states_of(trace, 1) == Values{2});
  CHECK(values_of(trace, 1000, 2) == Values{2});
  CHECK_HAS(trace.merger_said, "declares 3 tasks, but has raw files of only 2");
}

TEST_CASE("a repeated task id does not pass for the task that is missing") {
  const Sandbox sandbox;
  for (const uint32_t pid : {1, 2}) {
    SyntheticFile file(pid);
    file.header().status.task = 0;
    file.header().status.task_count = 2;
    file.header().run_id = 1;
    file.save(sandbox.directory());
  }
  CHECK_HAS(sandbox.merge().merger_said, "declares 2 tasks, but has raw files of only 1");
}

TEST_CASE("sparse task ids take no empty rows") {
  const PrvFile trace = merge_tasks({4000, 3'000'000'000});
  CHECK(trace.row_names == Texts{"Task id 4000, thread id 0", "Task id 3000000000, thread id 0"});
}

TEST_CASE("sparse thread ids take no empty rows") {
  SyntheticFile file(1);
  file.event(1, 1001, 1000, 1);
  file.record(2, 1002, Tag::kSelectRow, 2'000'000'000);
  file.event(2, 1003, 1000, 2);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = sandbox.merge();
  CHECK(trace.row_names == Texts{"THREAD 1.1.1", "Task id 0, thread id 2000000000"});
  CHECK(values_of(trace, 1000, 1) == Values{2});
}

TEST_CASE("threads that are on one row at once keep their events and do not overlap in state") {
  SyntheticFile file(1);
  for (const uint32_t stream : {1, 2, 3}) {
    file.record(stream, 1000 + 10 * stream, Tag::kSelectRow, 0);
    file.record(stream, 1100 + stream, Tag::kPushState, 5);
    file.event(stream, 1200 + stream, 1000, stream);
    file.record(stream, 1300 + 10 * stream, Tag::kPopState, 0);
  }
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = sandbox.merge();
  CHECK(trace.threads_of_tasks == Values{1});
  CHECK(values_of(trace, 1000) == Values{1, 2, 3});
  int64_t covered = 0;
  for (const PrvFile::State& state : trace.states) covered += state.end - state.begin;
  CHECK(covered == trace.duration);
}

TEST_CASE("beyond Paraver's row limit threads share rows without overlapping") {
  constexpr uint32_t kThreads = 70'000;
  SyntheticFile file(1);
  for (uint32_t thread = 0; thread < kThreads; ++thread) {
    // Three are alive at any time.
    file.event(2 + thread, 1000 + 10 * thread, 1000, thread + 1);
    file.event(2 + thread, 1025 + 10 * thread, 1000, 0);
    file.record(2 + thread, 1025 + 10 * thread, Tag::kThreadEnd, 0);
  }
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = sandbox.merge();
  CHECK(trace.threads_of_tasks == Values{4});
  CHECK_HAS(trace.merger_said, "70001 rows are more than Paraver's 65535");
  std::set<int64_t> seen;
  size_t overlaps = 0;
  for (size_t row = 0; row < 4; ++row) {
    const Values values = values_of(trace, 1000, row);
    for (size_t index = 0; index < values.size(); ++index)
      overlaps += (values[index] == 0) != (index % 2 == 1) ? 1 : 0;
    seen.insert(values.begin(), values.end());
  }
  CHECK(overlaps == 0);
  CHECK(seen.size() == kThreads + 1);
}

TEST_CASE("a lost chunk does not put later events on the wrong row") {
  SyntheticFile file(1);
  file.event(1, 1001, 1000, 1);
  file.end_chunk(1);
  file.record(1, 1002, Tag::kSelectRow, 1);
  file.event(1, 1003, 1000, 0x4141414141414141);
  file.end_chunk(1);
  file.event(1, 1004, 1000, 3);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  sandbox.succeed("LC_ALL=C sed -i s/AAAAAAAA/BBBBBBBB/ set-0/*");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000, 0) == Values{1});
  CHECK(values_of(trace, 1000, 1) == Values{3});
}

TEST_CASE("regions are a stacked type with one value for each name in all tasks") {
  using namespace std::string_literals;
  const Sandbox sandbox;
  for (const uint32_t task : {0, 1}) {
    SyntheticFile file(task + 1);
    file.header().status.task = task;
    file.record(0, 1000, Tag::kRegion, 0, packed(7 + task, 0, 0, 0, int64_t{0}) + "solve\0a.c\0"s);
    file.record(1, 1001, Tag::kEnter, 7 + task);
    file.record(1, 1002, Tag::kEnter, 99);
    file.record(1, 1003, Tag::kLeave, 99);
    file.record(1, 1004, Tag::kLeave, 7 + task);
    file.save(sandbox.directory());
  }
  const PrvFile trace = sandbox.merge();
  for (const size_t row : {0, 1}) CHECK(values_of(trace, 60000900, row) == Values{1, 2, 0, 0});
  CHECK(trace.labels.at(60000900) ==
        std::map<int64_t, std::string>{{0, "End"}, {1, "solve"}, {2, "Region 99"}});
}

TEST_CASE("ten thousand processes merge under a limit of 256 descriptors") {
  constexpr uint32_t kTasks = 10'000;
  const Sandbox sandbox;
  for (uint32_t task = 0; task < kTasks; ++task) {
    SyntheticFile file(task + 1);
    file.header().status.task = task;
    file.message(1, 1001, Tag::kSend, (task + 1) % kTasks, 0);
    file.end_chunk(1);
    file.event(1, 1002 + task, 1000, task);
    file.message(1, 50'000, Tag::kReceive, (task + kTasks - 1) % kTasks, 0);
    file.save(sandbox.directory());
  }
  CHECK(sandbox.succeed("ulimit -n 256; extrae merge TRACE.mpits -o out.prv -o out.pftrace").err == "");
  const PrvFile trace = sandbox.load("out.prv");
  CHECK(values_of(trace, 1000) == range(0, kTasks - 1));
  CHECK(trace.messages.size() == kTasks);
}
