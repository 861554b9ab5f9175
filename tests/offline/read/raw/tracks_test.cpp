#include <algorithm>
#include <set>

#include "offline/read/raw/merged_regions.h"
#include "support/collected_trace.h"

using namespace test;
using extrae::format::kFiberTrackBit;
using extrae::format::PlacedClock;
using extrae::format::Tag;

namespace {

std::string event_of(uint32_t type, uint64_t value) { return inner_record(Tag::kEvent, type, packed(value)); }

}  // namespace

TEST_CASE("tracks follow their task's threads in both views, with their last names and no states") {
  const Sandbox sandbox;
  for (const uint32_t task : {0, 1}) {
    SyntheticFile file(task + 1);
    file.header().status.task = task;
    file.name_track(1, "old");
    file.on_track(1, 1001, kFiberTrackBit | 42, event_of(1000, 1));
    file.on_track(1, 1002, 1, event_of(1000, 2 + task));
    file.on_track(1, 1003, 2, event_of(60000019, 0xABC));
    file.name_track(1, "GPU");
    file.save(sandbox.directory());
  }
  for (const char* view : {"", "--task-view"}) {
    const PrvFile trace = sandbox.merge(view);
    CHECK(trace.row_names == Texts{"THREAD 1.1.1", "GPU", "Track 2", "Virtual thread #42", "THREAD 1.2.1",
                                   "GPU", "Track 2", "Virtual thread #42"});
    CHECK(values_of(trace, 1000, 5) == Values{3});
    CHECK(trace.labels.at(60000019).at(values_of(trace, 60000019, 2).at(0)) == "0xabc");
    CHECK(states_of(trace, 1).empty());
    CHECK(states_of(trace, 4) == Values{1});
  }
}

TEST_CASE("a fiber's regions pass from thread to thread, and are repaired like a thread's") {
  SyntheticFile file = file_with_regions();
  file.on_track(3, 1001, kFiberTrackBit, inner_record(Tag::kEnter, 1));
  file.on_track(2, 1002, kFiberTrackBit, inner_record(Tag::kLeave, 3));
  file.on_track(2, 1003, kFiberTrackBit, inner_record(Tag::kLeave, 1));
  file.on_track(2, 1004, kFiberTrackBit, inner_record(Tag::kEnter, 2));
  file.event(1, 1009, 1000, 1);
  const PrvFile trace = merged(file);
  CHECK(regions_of(trace, 3) == "a@1 )@3 b@4 )@9");
  CHECK_HAS(trace.merger_said, "left out 1 leave");
  CHECK_HAS(trace.merger_said, "closed 1 region still open");
}

TEST_CASE("the trace grows to hold times before and after the run, on either clock") {
  SyntheticFile file(1);
  file.header().start.wall_ns = 5'000'000;
  file.place(1, 9000, event_of(1000, 3));
  file.place(1, 5'000'000 - 700, event_of(1000, 1), PlacedClock::kWall);
  file.event(1, 1001, 1001, 2);
  const PrvFile trace = merged(file);
  CHECK(values_of(trace, 1000) == Values{1, 3});
  CHECK(events_of(trace, 1000).at(0).time == 0);
  CHECK(events_of(trace, 1001).at(0).time == 701);
  CHECK(trace.duration == 8700);
}

TEST_CASE("times that are years away are left out with a hint") {
  SyntheticFile file = file_with_regions();
  file.header().start.wall_ns = 1'800'000'000'000'000'000;
  for (const int64_t time : {int64_t{1'800'000'000'000}, INT64_MIN, INT64_MAX})
    file.place(1, time, event_of(1000, 1), PlacedClock::kWall);
  file.span(1, 1, 1005, 1004);
  const PrvFile trace = merged(file);
  CHECK(trace.row_names.size() == 1);
  CHECK_HAS(trace.merger_said,
            "left out 4 records placed more than 366 days from the run; are the times in nano");
}

TEST_CASE("spans with equal ends nest the same in every order of recording") {
  struct Span {
    uint32_t region;
    int64_t begin;
    int64_t end;
  };
  std::vector<Span> spans{{1, 0, 10}, {2, 0, 5}, {3, 5, 10}, {4, 5, 5}, {5, 10, 12}, {6, 10, 12}};
  SyntheticFile file = file_with_regions();
  uint64_t tracks = 0;
  do {
    ++tracks;
    for (const auto& [region, begin, end] : spans) file.span(tracks, region, 1000 + begin, 1000 + end);
  } while (std::ranges::next_permutation(spans, {}, &Span::region).found);
  const PrvFile trace = merged(file);
  REQUIRE(trace.row_names.size() == 1 + 720);
  std::set<std::string> results;
  for (size_t row = 1; row <= tracks; ++row) results.insert(regions_of(trace, row));
  CHECK(results == std::set<std::string>{"a@0 b@0 )@5 c@5 d@5 )@5 )@10 )@10 e@10 f@10 )@12 )@12"});
}

TEST_CASE("spans that partly overlap get further rows, and take their children along") {
  SyntheticFile file = file_with_regions();
  file.name_track(1, "Jobs");
  file.place(1, 1010, inner_record(Tag::kLeave, 1));
  file.place(1, 1000, inner_record(Tag::kEnter, 1));
  file.span(1, 2, 1005, 1015);
  file.span(1, 3, 1006, 1008);
  file.span(1, 4, 1012, 1020);
  const PrvFile trace = merged(file);
  CHECK(trace.row_names == Texts{"THREAD 1.1.1", "Jobs", "Jobs (2)"});
  CHECK(regions_of(trace, 1) == "a@0 )@10 d@12 )@20");
  CHECK(regions_of(trace, 2) == "b@5 c@6 )@8 )@15");
  CHECK(trace.merger_said == "");
}

TEST_CASE("past a track's last row an overlapping span is cut") {
  SyntheticFile file = file_with_regions();
  for (int64_t job = 0; job < 1025; ++job) file.span(1, 1, 1000 + job, 5000 + job);
  const PrvFile trace = merged(file);
  CHECK(regions_of(trace, 1024) == "a@1023 a@1024 )@5023 )@5023");
  CHECK_HAS(trace.merger_said, "cut 1 span short");
}

TEST_CASE("inner records that are cut short, nested or unknown are counted") {
  SyntheticFile file(1);
  const std::string event = event_of(1000, 1);
  file.record(1, 1001, Tag::kOnTrack, 0, "abc");
  file.on_track(1, 1001, 1, event.substr(0, 12));
  file.on_track(1, 1001, 1, inner_record(Tag::kText, 0, "a long text").substr(0, 10));
  file.on_track(1, 1001, 1, inner_record(static_cast<Tag>(200), 0));
  file.on_track(1, 1001, 1, inner_record(Tag::kSpan, 1, packed(uint64_t{1})));
  file.place(1, 1001, event, static_cast<PlacedClock>(9));
  file.on_track(1, 1002, 1, inner_record(Tag::kOnTrack, 0, packed(uint64_t{2}) + event));
  file.on_track(1, 1003, 1, event);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const std::string dump = sandbox.succeed("extrae dump .").out;
  CHECK_HAS(dump, "on_track track=1 record=(malformed)");
  CHECK_HAS(dump, "on_track track=1 record=(event type=1000 value=1)");
  CHECK_HAS(sandbox.succeed("extrae check .").err, "left out 6 malformed records");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == Values{1});
  CHECK_HAS(trace.merger_said, "left out 1 record of kinds");
}

TEST_CASE("fibers take turns on rows, and other tracks keep theirs") {
  SyntheticFile file = file_with_regions();
  file.span(1, 2, 1000, 1001);
  for (int64_t fiber = 0; fiber < 100; ++fiber)
    file.span(kFiberTrackBit | fiber, 1, 1000 + 10 * fiber, 1015 + 10 * fiber);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const CollectedTrace trace(sandbox.directory(), {.sort_memory = 512}, 10);
  std::map<uint32_t, Values> rows;
  for (const CollectedTrace::Event& event : trace.events()) {
    if (event.type == kRegionType) rows[event.thread].push_back(event.value);
  }
  Values turns;
  for (int turn = 0; turn < 50; ++turn) turns.insert(turns.end(), {1, 0});
  CHECK(rows == std::map<uint32_t, Values>{{1, {2, 0}}, {2, turns}, {3, turns}});
  CHECK(trace.findings().all().empty());
}

TEST_CASE("when rows are short, other tracks take turns too") {
  SyntheticFile file = file_with_regions();
  for (int64_t track = 1; track <= 100; ++track) file.span(track, 1, 1000 + 10 * track, 1015 + 10 * track);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const CollectedTrace trace(sandbox.directory(), {}, 10);
  CHECK(std::ranges::max(trace.events(), {}, &CollectedTrace::Event::thread).thread == 2);
  CHECK_HAS(trace.findings().all().at(0).text, "100 tracks share 2 rows: those whose lives do not overlap");
}

TEST_CASE("arrows reach the rows of fibers that share them, however little fits in memory") {
  using extrae::format::kOwnTask;
  using extrae::format::kUserCommunicator;
  using extrae::format::MessageEnd;
  constexpr uint64_t kFibers = 10'000;
  SyntheticFile file(1);
  // The ids are in no order of time, and each fiber sends to the one that begins 3 later.
  const auto fiber = [](uint64_t number) { return kFiberTrackBit | (number * 7919 % kFibers); };
  const auto end = [](Tag tag, uint64_t number) {
    return inner_record(tag, 0, packed(MessageEnd{kOwnTask, 0, number, number, kUserCommunicator, 0}));
  };
  for (uint64_t number = 0; number < kFibers; ++number) {
    const auto begin = static_cast<int64_t>(1000 + 10 * number);
    if (number >= 3) file.place(fiber(number), begin, end(Tag::kReceive, number - 3));
    file.place(fiber(number), begin + 1, event_of(1000, number));
    if (number + 3 < kFibers) file.place(fiber(number), begin + 15, end(Tag::kSend, number));
  }
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const CollectedTrace trace(sandbox.directory(), {.sort_memory = 4096}, 10);
  std::map<uint64_t, uint32_t> rows;
  for (const CollectedTrace::Event& event : trace.events()) rows.try_emplace(event.value, event.thread);
  CHECK(rows.size() == kFibers);
  CHECK(rows[100] != rows[103]);
  CHECK(std::ranges::count_if(trace.messages(), [&](const extrae::model::Arrow& arrow) {
          return arrow.sender.thread == rows[arrow.size] && arrow.receiver.thread == rows[arrow.size + 3];
        }) == kFibers - 3);
  CHECK(std::ranges::max(trace.events(), {}, &CollectedTrace::Event::thread).thread == 2);
}

TEST_CASE("a hundred thousand fibers that live at once double up on Paraver's rows") {
  constexpr int64_t kFibers = 100'000;
  SyntheticFile file = file_with_regions();
  for (int64_t fiber = 0; fiber < kFibers; ++fiber) {
    file.on_track(1, 1000 + fiber, kFiberTrackBit | fiber, inner_record(Tag::kEnter, 1));
    file.on_track(2, 1000 + fiber + kFibers, kFiberTrackBit | fiber, inner_record(Tag::kLeave, 1));
  }
  const PrvFile trace = merged(file);
  CHECK(trace.row_names.size() == 2 + kFibers / 2);
  CHECK(trace.row_names.at(2) == "Virtual thread #0 + Virtual thread #1");
  CHECK(trace.type_names.at(2'000'000'000) == "Region, track 2 of the row");
  CHECK(trace.labels.at(2'000'000'000) == trace.labels.at(kRegionType));
  CHECK_HAS(trace.merger_said, "100000 tracks share 50000 rows: up to 2 are on a row at once");
  int64_t whole = 0;
  for (const int64_t type : {kRegionType, int64_t{2'000'000'000}}) {
    std::map<size_t, int64_t> lengths;
    for (const PrvFile::Event& event : events_of(trace, type))
      lengths[event.row] += event.value == 0 ? event.time : -event.time;
    whole += std::ranges::count(lengths, kFibers, &decltype(lengths)::value_type::second);
  }
  CHECK(whole == kFibers);
}
