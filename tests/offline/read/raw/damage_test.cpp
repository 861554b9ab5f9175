#include <algorithm>

#include "support/collected_trace.h"
#include "support/sandbox.h"
#include "support/synthetic_file.h"

using namespace test;
using extrae::format::FileHeader;

namespace {

// Three chunks of ten events.
SyntheticFile small_file(uint32_t task) {
  SyntheticFile file(task + 1);
  file.header().status.task = task;
  for (uint64_t value = 1; value <= 30; ++value) {
    file.event(1, 1000 + value, 1000, value);
    if (value % 10 == 0) file.end_chunk(1);
  }
  return file;
}

Values values_in(const CollectedTrace& trace) {
  Values values;
  for (const CollectedTrace::Event& event : trace.events()) values.push_back(event.value);
  return values;
}

}  // namespace

TEST_CASE("a file cut at any offset gives the events before the cut and says so") {
  const Sandbox sandbox;
  const std::string whole = read_file(small_file(0).save(sandbox.directory()));
  size_t recovered = 0;
  for (size_t size = 0; size < whole.size(); size += size < sizeof(FileHeader) - 64 ? 61 : 1) {
    sandbox.write("cut.mpit", whole.substr(0, size));
    if (size < sizeof(FileHeader)) {
      CHECK_THROWS_AS(CollectedTrace(sandbox.directory() / "cut.mpit"), extrae::io::Error);
      continue;
    }
    const CollectedTrace trace(sandbox.directory() / "cut.mpit");
    REQUIRE(trace.findings().has_damage());
    REQUIRE(trace.events().size() >= recovered);
    recovered = trace.events().size();
    REQUIRE(values_in(trace) == range(1, static_cast<int64_t>(recovered)));
  }
  CHECK(recovered == 29);
}

TEST_CASE("a changed byte costs its chunk and no other") {
  const Sandbox sandbox;
  const std::string whole = read_file(small_file(0).save(sandbox.directory()));
  const Values all = range(1, 30);
  for (size_t offset = sizeof(FileHeader); offset < whole.size(); ++offset) {
    std::string changed = whole;
    changed[offset] ^= 0x41;
    sandbox.write("changed.mpit", changed);
    const CollectedTrace trace(sandbox.directory() / "changed.mpit");
    CAPTURE(offset);
    REQUIRE(trace.findings().has_damage());
    REQUIRE(trace.events().size() >= 20);
    REQUIRE(std::ranges::includes(all, values_in(trace)));
  }
}

TEST_CASE("empty and foreign and missing files are named and the rest is merged") {
  const Sandbox sandbox;
  for (uint32_t task = 0; task < 4; ++task) small_file(task).save(sandbox.directory());
  sandbox.succeed(": >set-0/*.2.mpit; echo 'some other file' >set-0/*.3.mpit; rm set-0/*.4.mpit");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == range(1, 30));
  CHECK_HAS(trace.merger_said, "2.mpit is empty");
  CHECK_HAS(trace.merger_said, "3.mpit is not a raw file");
  CHECK_HAS(trace.merger_said, "4.mpit: No such file");
  const Result check = sandbox.run("extrae check TRACE.mpits");
  CHECK(check.status == 1);
  CHECK(check.out.starts_with("damaged: 1 task, 1 thread, 30 events"));
}

TEST_CASE("a damaged header costs no event and leaves the file in its run") {
  for (const std::string damage : {"seek=300 count=1", "seek=0 count=4096"}) {
    const Sandbox sandbox;
    sandbox.succeed(
        R"(export EXTRAE_ON=1; scenario mark 1 0; scenario mark 2 1; second=$(tail -1 TRACE.mpits | cut -d' ' -f1)
                       tr '\0' x </dev/zero | dd of=$second bs=1 conv=notrunc status=none )" +
        damage + " || true");
    const PrvFile trace = sandbox.merge();
    CHECK(values_of(trace, 1000) == Values{1, 2});
    CHECK(values_of(trace, 1000, 1) == Values{2});
    CHECK_HAS(trace.merger_said, "has a damaged header; its records are used");
  }
}

TEST_CASE("a changed status is noticed and the events are kept") {
  const Sandbox sandbox;
  std::string changed = read_file(small_file(0).save(sandbox.directory()));
  changed[offsetof(FileHeader, status.end_ticks) + 5] ^= 1;
  sandbox.write("changed.mpit", changed);
  const CollectedTrace trace(sandbox.directory() / "changed.mpit");
  CHECK(trace.findings().has_damage());
  CHECK(values_in(trace) == range(1, 30));
}

TEST_CASE("a newer format is refused by name and nothing is written") {
  const Sandbox sandbox;
  SyntheticFile file = small_file(0);
  file.header().version = 7;
  file.save(sandbox.directory());
  const Result result = sandbox.run("extrae merge . -o out.prv");
  CHECK(result.status == 1);
  CHECK_HAS(result.err, "has raw format version 7");
  CHECK(sandbox.succeed("ls -A").out == "TRACE.mpits\nset-0\n");
}
