#include "shared/format/schema.h"

#include "support/sandbox.h"
#include "support/synthetic_file.h"

using namespace extrae;
using namespace std::string_literals;
using format::Tag;
using test::packed;

TEST_CASE("the format's specification lists every record with its tag and fields") {
  const std::string specification = test::read_file(TEST_SOURCE_DIR "/docs/raw-format.md");
  for (const format::RecordSchema& schema : format::all_schemas()) {
    const std::string start =
        "| " + std::to_string(static_cast<int>(schema.tag)) + " | `" + std::string(schema.name) + "` |";
    const size_t position = specification.find(start);
    REQUIRE_MESSAGE(position != std::string::npos, start);
    const std::string row = specification.substr(position, specification.find('\n', position) - position);
    for (const format::Field& field : schema.fields) CHECK_HAS(row, field.name);
  }
}

TEST_CASE("records are dumped in full, and those of unknown kinds are skipped by the merger") {
  test::SyntheticFile file(1);
  file.record(0, 1000, Tag::kRegion, 0, packed(7, 42, 0, 0, int64_t{0}) + "solve\0main.c\0math"s);
  file.record(0, 1000, Tag::kCommunicator, 0, packed(uint64_t{9}, 1, 3, 4, 2, 0));
  file.record(0, 1000, Tag::kModule, 0,
              packed(uint64_t{1}, uint64_t{2}, uint64_t{3}) + "/lib/a \"b\".so\0beef"s);
  file.record(1, 1001, Tag::kEnter, 7);
  file.record(1, 1002, Tag::kRealEvent, 5, packed(2.5));
  file.record(1, 1003, Tag::kCallStack, 0, packed(70000000, 1, uint64_t{0x10}, uint64_t{0x20}));
  file.record(1, 1004, Tag::kPlaced, 0,
              packed(uint64_t{3}, int64_t{-5}, 1, 0, format::head_word(Tag::kEvent, 0, 9), uint64_t{8}));
  file.record(1, 1005, static_cast<Tag>(31), 0);
  file.record(1, 1006, static_cast<Tag>(63), 0, packed(~uint64_t{0}));
  file.record(1, 1007, static_cast<Tag>(127), 0, "of a later release");
  file.event(1, 1008, 1000, 1);
  const test::Sandbox sandbox;
  file.save(sandbox.directory());

  const std::string dump = sandbox.succeed("extrae dump .").out;
  CHECK_HAS(dump, R"(region region=7 line=42 type=0 role=0 value=0 name="solve" file="main.c" group="math")");
  CHECK_HAS(dump, "communicator global_id=9 communicator=1 local_size=3 tasks=[4,2,0]");
  CHECK_HAS(dump, R"(path="/lib/a \"b\".so" build_id="beef")");
  CHECK_HAS(dump, "1 enter region=7");
  CHECK_HAS(dump, "2 real_event type=5 value=2.5");
  CHECK_HAS(dump, "3 call_stack type=70000000 first_level=1 addresses=[0x10,0x20]");
  CHECK_HAS(dump, "4 placed track=3 time=-5 clock=1 record=(event type=9 value=8)");
  CHECK_HAS(dump, "7 unknown tag=127");

  const test::PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000) == test::Values{1});
  CHECK_HAS(trace.merger_said, "left out 3 records");
}

TEST_CASE("a stored run of format version 1 merges to the same trace") {
  const test::Sandbox sandbox;
  sandbox.succeed(R"(
    tar -xzf "$SOURCE/tests/shared/format/version-1.tar.gz"
    TZ=UTC extrae merge raw -o now.prv
    # A later release may add labels and names, and marks where a virtual thread is resumed or suspended.
    sed 's/:40000904:[0-9]*//; /^2\(:[0-9]*\)\{5\}$/d' now.prv | diff expected.prv -
    (diff expected.pcf now.pcf || true; diff expected.row now.row || true) > changes
    test `grep -c '^<' changes` = 0)");
  CHECK(sandbox.load("now.prv").messages.size() == 1);
}
