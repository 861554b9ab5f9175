#include "offline/read/raw/merged_regions.h"

using namespace test;
using extrae::format::Tag;

TEST_CASE("a leave is matched by region, and each repair is counted once for all outputs") {
  SyntheticFile file = file_with_regions();
  file.record(1, 1001, Tag::kEnter, 1);
  file.record(1, 1002, Tag::kLeave, 4);
  file.record(1, 1003, Tag::kEnter, 2);
  file.record(1, 1004, Tag::kEnter, 3);
  file.record(1, 1005, Tag::kLeave, 2);
  file.event(2, 1009, 1000, 1);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const std::string said = sandbox.succeed("extrae merge . -o t.prv -o t.pftrace").err;
  CHECK(regions_of(sandbox.load("t.prv"), 0) == "a@1 b@3 c@4 )@5 )@5 )@9");
  CHECK_HAS(said, "left out 1 leave with no matching enter");
  CHECK_HAS(said, "closed 1 region with no leave");
  CHECK_HAS(said, "closed 1 region still open");
  CHECK(count_lines(said) == 3);
}

TEST_CASE("a leave finds its region however deep that is") {
  SyntheticFile file = file_with_regions();
  for (int depth = 0; depth < 200; ++depth) file.record(1, 1001, Tag::kEnter, depth == 100 ? 2 : 1);
  file.record(1, 1002, Tag::kLeave, 2);
  file.record(1, 1003, Tag::kLeave, 2);
  const PrvFile trace = merged(file);
  CHECK_HAS(trace.merger_said, "closed 99 regions with no leave");
  CHECK_HAS(trace.merger_said, "left out 1 leave");
  CHECK_HAS(trace.merger_said, "closed 100 regions still open");
}

TEST_CASE("open regions end with their thread, unless its destructors leave them") {
  SyntheticFile file = file_with_regions();
  for (const uint32_t stream : {2, 3}) {
    file.record(stream, 1001, Tag::kEnter, 1);
    file.record(stream, 1005, Tag::kThreadEnd, 0);
  }
  file.record(3, 1006, Tag::kLeave, 1);
  file.event(1, 1009, 1000, 1);
  const PrvFile trace = merged(file);
  CHECK(regions_of(trace, 1) == "a@1 )@5");
  CHECK(regions_of(trace, 2) == "a@1 )@6");
}

TEST_CASE("a region ends on the row where it began") {
  SyntheticFile file = file_with_regions();
  file.record(1, 1001, Tag::kEnter, 1);
  file.record(1, 1002, Tag::kSelectRow, 1);
  file.record(1, 1003, Tag::kLeave, 1);
  const PrvFile trace = merged(file);
  CHECK(regions_of(trace, 0) == "a@1 )@3");
  CHECK(regions_of(trace, 1) == "");
}

TEST_CASE("a virtual thread has its own stack of regions in both views") {
  SyntheticFile file = file_with_regions();
  file.record(1, 1001, Tag::kEnter, 1);
  file.resume(1, 1002, 7);
  file.record(1, 1003, Tag::kEnter, 2);
  file.record(1, 1004, Tag::kSuspend, 0);
  file.record(1, 1005, Tag::kLeave, 1);
  file.resume(2, 1006, 7);
  file.record(2, 1007, Tag::kLeave, 2);
  file.record(2, 1008, Tag::kEnter, 3);
  file.event(1, 1009, 1000, 1);
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile threads = sandbox.merge();
  CHECK(regions_of(threads, 0) == "a@1 b@3 )@4 )@5");
  CHECK(regions_of(threads, 1) == "b@6 )@7 c@8 )@9");
  const PrvFile tasks = sandbox.merge("--task-view");
  CHECK(regions_of(tasks, 0) == "b@3 )@7 c@8 )@9");
  CHECK(regions_of(tasks, 1) == "a@1 )@5");
  for (const PrvFile& trace : {threads, tasks}) {
    CHECK_HAS(trace.merger_said, "closed 1 region still open");
    CHECK(count_lines(trace.merger_said) == 1);
  }
}

TEST_CASE("regions of one name share a value, and the first source line is listed") {
  SyntheticFile file(1);
  file.define_region(1, "solve", "a.c", 10);
  file.define_region(2, "solve", "b.c", 20);
  for (const uint32_t region : {1, 2}) file.record(1, 1000 + region, Tag::kEnter, region);
  file.record(1, 1003, Tag::kLeave, 1);
  const PrvFile trace = merged(file);
  CHECK(values_of(trace, kRegionType) == Values{1, 1, 0, 0});
  CHECK(trace.labels.at(60001000).at(1) == "a.c:10");
}
