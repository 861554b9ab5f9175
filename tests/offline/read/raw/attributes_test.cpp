#include <array>
#include <cmath>
#include <limits>
#include <sstream>

#include "offline/open/inputs.h"
#include "offline/read/raw/merged_regions.h"
#include "shared/format/attributes.h"

using namespace test;
using extrae::format::call_id;
using extrae::format::kFiberTrackBit;
using extrae::format::span_track;
using extrae::format::Tag;
namespace format = extrae::format;
namespace model = extrae::model;

namespace {

constexpr uint32_t kId = 8;
constexpr uint32_t kSql = 9;
constexpr uint32_t kWorkForA = 7;

// It has the keys "id" and "sql", and the region of the work for a span of "a".
SyntheticFile file_with_keys(uint32_t pid = 1) {
  SyntheticFile file = file_with_regions(pid);
  file.record(0, 1000, Tag::kKey, 0, packed(kId) + "id");
  file.record(0, 1000, Tag::kKey, 0, packed(kSql) + "sql");
  file.record(0, 1000, Tag::kRegion, 0, packed(format::Region{kWorkForA, 0, 60000910, 0, 1}));
  return file;
}

struct Given {
  Tag tag;
  uint32_t operand;
  std::string rest;

  std::string inner() const { return inner_record(tag, operand, rest); }
};

Given small(uint32_t key, uint32_t value) {
  return {Tag::kSmallAttribute, format::small_attribute(key, value), ""};
}
Given integer(uint32_t key, int64_t value) { return {Tag::kIntegerAttribute, key, packed(value)}; }
Given real(uint32_t key, double value) { return {Tag::kRealAttribute, key, packed(value)}; }
Given text(uint32_t key, const std::string& value) { return {Tag::kTextAttribute, 0, packed(key) + value}; }
Given of_call(uint32_t region, uint64_t entry, const Given& given) {
  return {Tag::kOfCall, 0, packed(format::OfCall{region, call_id(entry)}) + given.inner()};
}
Given of_mark(const Given& given) { return {Tag::kOfMark, 0, given.inner()}; }
Given enter(uint32_t region) { return {Tag::kEnter, region, ""}; }
Given leave(uint32_t region) { return {Tag::kLeave, region, ""}; }
Given leave(uint32_t region, uint64_t entry) {
  return {Tag::kLeaveCall, region, packed(uint64_t{call_id(entry)})};
}
Given mark(const std::string& name) { return {Tag::kText, 0, packed(uint32_t{60000901}) + name}; }

void add(SyntheticFile& file, uint64_t ticks, const std::vector<Given>& records, uint32_t stream = 1) {
  for (const auto& [tag, operand, rest] : records) file.record(stream, ticks, tag, operand, rest);
}

void add_on(SyntheticFile& file, uint64_t track, uint64_t ticks, const std::vector<Given>& records,
            uint32_t stream = 1) {
  for (const Given& record : records) file.on_track(stream, ticks, track, record.inner());
}

// A line for each slice or instant of the program, such as "a 1-9 id=3 | sql='x'", where those after the bar
// came after its beginning. One on a named row starts with that name.
class Lister final : public model::Sink {
 public:
  explicit Lister(const model::Header& header) : header_(header) {}

  void end(const model::Slice& slice, const model::End& end) override {
    if (slice.category().origin == model::Origin::kTracer) return;
    const bool is_work = slice.category().role.action == model::Action::kSpanWork;
    add(slice.location,
        (is_work ? "work for " : "") + slice.region.name() + " " + std::to_string(slice.begin) + "-" +
            std::to_string(end.time),
        slice.attributes, slice.attributes_at_begin);
  }
  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    add(location, region.name() + " " + std::to_string(time), attributes, attributes.size());
  }
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    if (metric.origin == model::Origin::kProgram)
      add(location, "level " + std::to_string(std::get<int64_t>(value)) + " at " + std::to_string(time), {},
          0);
  }

  std::multiset<std::string> lines;

 private:
  void add(model::Location location, const std::string& head, model::Attributes attributes, size_t at_begin) {
    const model::Thread& thread = header_.topology.threads[location.thread];
    std::ostringstream line;
    line.precision(17);
    line << (thread.name.empty() ? "" : thread.name + (thread.holds_spans ? "*: " : ": ")) << head;
    for (size_t index = 0; index < attributes.size(); ++index) {
      const auto& [key, value] = attributes[index];
      const bool is_ours =
          key->name == "span" || key->name == "for_span" || key->name == "queued_ns" || key->name == "fiber";
      CHECK(is_ours == (key->meaning != model::Key::Meaning::kNone));
      CHECK(key->is_programs() == (!is_ours && key->name != "unmeasured"));
      line << (index == at_begin ? " | " : " ") << key->name << '=';
      if (const auto* number = std::get_if<int64_t>(&value)) line << *number;
      if (const auto* number = std::get_if<double>(&value)) line << '~' << *number;
      if (const auto* words = std::get_if<std::string>(&value)) line << '\'' << *words << '\'';
    }
    lines.insert(line.str());
  }

  const model::Header& header_;
};

Texts listed(const std::filesystem::path& path) {
  extrae::io::Findings findings;
  const auto input =
      extrae::readers::open_input(std::vector{path.string()}, {}, extrae::io::unwatched(), findings);
  model::Trace& trace = input->trace({});
  Lister lister(trace.header());
  trace.replay(lister);
  return {lister.lines.begin(), lister.lines.end()};
}

// The raw files give these, and so does each output that is read back, also after a filter's encoding.
PrvFile check_everywhere(const Sandbox& sandbox, Texts expected) {
  std::ranges::sort(expected);
  CHECK(listed(sandbox.directory()) == expected);
  sandbox.succeed("extrae merge . -o out/t.prv && extrae convert out/t.prv -o out/again.prv");
  Texts outputs{"t.prv", "again.prv"};
#ifdef EXTRAE_HAS_OTF2
  sandbox.succeed("extrae merge . -o out/t.otf2 && extrae convert out/t.otf2 -o out/encoded.prv");
  outputs.insert(outputs.end(), {"t.otf2", "encoded.prv"});
#endif
  for (const std::string& output : outputs)
    CHECK_MESSAGE(listed(sandbox.directory() / "out" / output) == expected, output);
  return sandbox.load("out/t.prv");
}

PrvFile check_everywhere(SyntheticFile& file, const Texts& expected) {
  const Sandbox sandbox;
  file.save(sandbox.directory());
  return check_everywhere(sandbox, expected);
}

// What Paraver's "Last Evt Val" shows of the one type with that name, as in "5@1 0@9".
std::string shown(const PrvFile& trace, const std::string& name, size_t row = 0) {
  std::string values;
  for (const PrvFile::Event& event : trace.events) {
    if (event.row == row && trace.type_names.at(event.type) == name)
      values += (values.empty() ? "" : " ") + std::to_string(event.value) + "@" + std::to_string(event.time);
  }
  return values;
}

}  // namespace

TEST_CASE("attributes go to the innermost call, and Paraver shows the outer value again after it") {
  SyntheticFile file = file_with_keys();
  add(file, 1000, {small(kId, 99)});
  add(file, 1001, {enter(1), small(kId, 5)});
  add(file, 1002, {enter(2), small(kId, 0)});
  add(file, 1003, {enter(3), integer(kId, INT64_MIN)});
  add(file, 1004, {leave(3)});
  add(file, 1005, {leave(2), small(kId, 6), enter(4)});
  add(file, 1006, {leave(4)});
  add(file, 1009, {leave(1), small(kId, 98)});
  const PrvFile trace =
      check_everywhere(file, {"a 1-9 | id=6", "b 2-5 id=0", "c 3-4 id=-9223372036854775808", "d 5-6"});
  CHECK(shown(trace, "id") == "5@1 0@2 -9223372036854775808@3 0@4 5@5 6@5 0@9");
}

TEST_CASE("a key that is given again replaces its value, whatever its type") {
  SyntheticFile file = file_with_keys();
  add(file, 1001, {enter(1), small(kId, 1), text(kSql, "x"), text(kId, "one"), real(kId, 1.5)});
  add(file, 1002, {mark("m"), of_mark(small(kId, 1)), of_mark(text(kId, "")), of_mark(small(kSql, 0))});
  for (uint32_t value = 0; value < 100'000; ++value) add(file, 1002, {small(kSql, value)});
  add(file, 1003, {leave(1)});
  const PrvFile trace = check_everywhere(file, {"a 1-3 id=~1.5 | sql=99999", "m 2 id='' sql=0"});
  CHECK(trace.events.size() < 100);
}

TEST_CASE("any text and any real number come back as they were") {
  const Texts texts{"007",
                    "1e5",
                    "Begin",
                    "End",
                    "",
                    "(no text)",
                    " padded ",
                    "two\r\nlines\t",
                    R"("quoted" # C:\new)",
                    std::string("nul\0nul", 7),
                    R"(\u000a \u005c \u00e9 \)",
                    "\xe2\x80\xa8\xc2\x85\xc3\xa9",
                    "VALUES",
                    std::string(8000, 'x')};
  const std::vector<double> reals{0.0, -0.0, 0.1 + 0.2, 1e-300, -1e300, 12345.678, 5e-324, 1e-12};
  SyntheticFile file = file_with_keys();
  Texts expected;
  uint64_t time = 0;
  const auto add_call = [&](const Given& given, const std::string& value) {
    time += 2;
    add(file, 1000 + time, {enter(1), given});
    add(file, 1001 + time, {leave(1)});
    expected.push_back("a " + std::to_string(time) + "-" + std::to_string(time + 1) + " sql=" + value);
  };
  for (const std::string& each : texts) add_call(text(kSql, each), "'" + each + "'");
  add_call(text(kSql, "caf\xe9"), R"('caf\xe9')");
  add_call(real(kSql, std::nan("")), "'NaN'");
  add_call(real(kSql, -std::numeric_limits<double>::infinity()), "'-inf'");
  for (const double each : reals) {
    std::ostringstream value;
    value.precision(17);
    value << '~' << each;
    add_call(real(kSql, each), value.str());
  }
  check_everywhere(file, expected);
}

TEST_CASE(
    "an attribute of an outer call waits for the inner ones, and none goes to a call in another's place") {
  SyntheticFile file = file_with_keys();
  add(file, 1001, {enter(1)});
  add(file, 1002, {enter(1), of_call(1, 1001, small(kId, 1)), of_call(1, 1002, small(kId, 2))});
  add(file, 1003,
      {of_call(1, 1001, small(kId, 3)), of_call(1, 999, small(kId, 4)), of_call(2, 1001, small(kId, 5))});
  add(file, 1004, {leave(1, 1002), leave(1, 1001)});
  add(file, 1005, {enter(2), small(kId, 6)});
  add(file, 1006, {enter(2), small(kId, 7)});
  add(file, 1007, {leave(2, 1005), small(kId, 8), of_call(2, 1006, small(kId, 9))});
  add(file, 1008, {leave(2, 1006)});
  const PrvFile trace = check_everywhere(
      file, {"a 1-4 | id=3", "a 2-4 id=2", "b 5-8 id=6 | unmeasured=1", "b 6-7 id=7 | unmeasured=1"});
  CHECK(shown(trace, "id").starts_with("2@2 3@4 3@4 0@4"));
}

TEST_CASE("a mark's attributes and ours stay with it when a buffer is written between them") {
  SyntheticFile file = file_with_keys();
  const auto flush = [&](uint64_t ticks) {
    file.end_chunk(1);
    file.record(1, ticks, Tag::kOverheadBegin, 1);
    file.record(1, ticks + 1, Tag::kOverheadEnd, 1);
  };
  add(file, 1001, {enter(1), text(kSql, "first")});
  flush(1002);
  add(file, 1003, {text(kId, "second")});
  add(file, 1004, {mark("m")});
  flush(1005);
  add(file, 1006, {of_mark(text(kSql, "third"))});
  add(file, 1007, {enter(2), text(kSql, "fourth")});
  flush(1008);
  add(file, 1009, {small(format::kQueuedKey, 70), text(kId, "fifth")});
  add(file, 1010, {leave(2), leave(1)});
  check_everywhere(file, {"a 1-10 sql='first' | id='second'", "m 4 sql='third'",
                          "b 7-10 sql='fourth' queued_ns=70 | id='fifth'"});
}

TEST_CASE("a cut has the values that calls had by its end") {
  SyntheticFile file = file_with_keys();
  file.name_track(1, "Jobs");
  file.name_track(2, "Device");
  file.span(2, 5, 1000, 1001);
  const std::array tracks{uint64_t{1}, uint64_t{2}, span_track(1, 1)};
  const auto add_to_all = [&](uint64_t ticks, const std::vector<Given>& records) {
    add(file, ticks, records);
    for (uint32_t index = 0; index < tracks.size(); ++index)
      add_on(file, tracks[index], ticks, records, 2 + index);
  };
  add_to_all(1001, {enter(1), text(kSql, "early")});
  add_to_all(1050, {text(kSql, "late")});
  add_to_all(1060, {leave(1)});
  const Sandbox sandbox;
  file.save(sandbox.directory());
  sandbox.succeed("extrae merge . -o out/t.prv");
  for (const std::string input : {".", "out/t.prv"}) {
    for (const std::string window : {"--to 40ns", "--from 20ns --to 40ns", "--from 20ns"}) {
      sandbox.succeed(std::string("extrae filter -o out/cut.prv ").append(input).append(" ").append(window));
      const Texts lines = listed(sandbox.directory() / "out/cut.prv");
      const char* value = window.ends_with("40ns") ? "sql='early'" : "| sql='late'";
      const auto has_value = [&](const std::string& line) { return line.find(value) != std::string::npos; };
      CHECK_MESSAGE(std::ranges::count_if(lines, has_value) == 4, input, window);
    }
  }
}

TEST_CASE("keys are known by their names, whatever their numbers in each process") {
  const Sandbox sandbox;
  for (const uint32_t task : {0, 1}) {
    SyntheticFile file = file_with_regions(task + 1);
    file.header().status.task = task;
    file.record(0, 1000, Tag::kKey, 0, packed(8 + task) + "id");
    file.record(0, 1000, Tag::kKey, 0, packed(9 - task) + "sql");
    add(file, 1001, {enter(1 + task), small(8, 1), small(9, 2), small(10, 3)});
    add(file, 1002, {leave(1 + task)});
    file.save(sandbox.directory());
  }
  const PrvFile trace = check_everywhere(sandbox, {"a 1-2 id=1 sql=2 Key 10=3", "b 1-2 sql=1 id=2 Key 10=3"});
  CHECK(std::ranges::count(trace.type_names, "id", &std::pair<const int64_t, std::string>::second) == 1);
}

TEST_CASE("a virtual thread's attributes go with it from thread to thread") {
  SyntheticFile file = file_with_keys();
  add(file, 1001, {enter(3)});
  file.resume(1, 1002, 4);
  add(file, 1003, {small(kSql, 7), enter(1), small(kId, 5)});
  add(file, 1004, {enter(2), of_call(1, 1003, small(kSql, 8))});
  file.record(1, 1005, Tag::kSuspend, 0);
  file.resume(2, 1006, 4);
  add(file, 1007, {small(kId, 6)}, 2);
  add(file, 1008, {leave(2)}, 2);
  add(file, 1009, {leave(1)}, 2);
  file.record(2, 1010, Tag::kSuspend, 0);
  add(file, 1011, {leave(3)});
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = check_everywhere(
      sandbox, {"c 1-11 | sql=7", "Virtual thread 4: a 3-9 id=5 | sql=8", "Virtual thread 4: b 4-8 | id=6"});
  CHECK(shown(trace, "id", 0) == "5@3 0@5");
  CHECK(shown(trace, "id", 1) == "5@6 6@7 5@8 0@9");
  const PrvFile by_task = sandbox.merge("--task-view");
  CHECK(shown(by_task, "id", 0) == "5@3 6@7 5@8 0@9");
}

TEST_CASE("attributes reach regions, placed spans and marks on tracks") {
  SyntheticFile file = file_with_keys();
  file.name_track(1, "Jobs");
  file.name_track(2, "Device");
  file.record(1, 1001, Tag::kSelectTrack, 0, packed(uint64_t{1}));
  file.record(1, 1001, Tag::kTrackEnter, 1);
  add_on(file, 1, 1002, {small(kId, 1)});
  add_on(file, 1, 1003, {enter(2), of_call(1, 1001, text(kSql, "outer"))}, 2);
  add_on(file, 1, 1004, {mark("m"), of_mark(real(kId, 0.5)), small(kId, 2)}, 2);
  add_on(file, 1, 1005, {leave(2)}, 2);
  file.record(1, 1006, Tag::kTrackLeave, 1, packed(uint64_t{call_id(1001)}));
  add_on(file, 3, 1007, {small(kId, 9), of_mark(small(kId, 9))});
  for (const uint32_t region : {3, 4}) {
    file.span(2, region, 1001, 1010 - region);
    file.place(2, 1001, small(kId, region).inner());
  }
  file.place(2, 1008, enter(5).inner());
  file.place(2, 1009, text(kSql, "placed").inner());
  file.place(2, 1010, leave(5).inner());
  const PrvFile trace =
      check_everywhere(file, {"Jobs: a 1-6 | id=1 sql='outer'", "Jobs: b 3-5 | id=2", "Jobs: m 4 id=~0.5",
                              "Device: c 1-7 id=3", "Device: d 1-6 id=4", "Device: e 8-10 | sql='placed'"});
  CHECK(trace.row_names.size() == 4);
}

TEST_CASE("spans share rows of their own, and work is named after them") {
  SyntheticFile file = file_with_keys();
  add_on(file, span_track(1, 1), 1001, {enter(1), small(kId, 42)});
  add_on(file, span_track(1, 1), 1000, {text(kSql, "early")}, 3);
  add(file, 1002, {enter(kWorkForA), of_call(kWorkForA, 1002, small(format::kForSpanKey, 1))}, 2);
  add(file, 1003, {enter(3), small(format::kQueuedKey, 70)}, 2);
  add_on(file, span_track(2, 2), 1004, {enter(2), small(format::kForSpanKey, 1)}, 2);
  add(file, 1005, {leave(3), leave(kWorkForA, 1002)}, 2);
  add_on(file, span_track(1, 1), 1006, {leave(1)}, 2);
  add_on(file, span_track(2, 2), 1007, {leave(2)});
  add_on(file, span_track(1, 3), 1008, {enter(1)});
  add_on(file, span_track(1, 77), 1009, {small(kId, 1), leave(1)});
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const PrvFile trace = check_everywhere(
      sandbox, {"Spans 1*: a 1-6 span=1 sql='early' id=42", "work for a 2-5 for_span=1", "c 3-5 queued_ns=70",
                "Spans 2*: b 4-7 span=2 for_span=1", "Spans 1*: a 8-9 span=3 | unmeasured=1"});
  CHECK(trace.row_names.size() == 5);
  for (const char* input : {".", "out/t.prv"}) {
    const Result result = sandbox.succeed(std::string("extrae convert -o t.pftrace ") + input);
    CHECK_HAS(result.out, " 3 threads");
    CHECK(result.err.find("left out") == std::string::npos);
  }
}

TEST_CASE(
    "fibers that share a row are named on their outermost slices, and get no value that was not recorded") {
  SyntheticFile file = file_with_keys();
  const Given level{Tag::kEvent, 1000, packed(uint64_t{5})};
  add_on(file, kFiberTrackBit, 1001, {enter(1), enter(2), level});
  add_on(file, kFiberTrackBit, 1002, {leave(2), leave(1)});
  add_on(file, kFiberTrackBit | 7, 1003, {mark("m")});
  file.name_track(kFiberTrackBit | 8, "named");
  add_on(file, kFiberTrackBit | 8, 1004, {mark("n")});
  const std::string row = "Virtual threads 1 (2 in turn): ";
  check_everywhere(
      file, {row + "a 1-2 fiber=0", row + "b 1-2", row + "level 5 at 1", row + "m 3 fiber=7", "named: n 4"});
}

TEST_CASE("more than 64 of Extrae's virtual threads share rows in the same way") {
  SyntheticFile file = file_with_keys();
  add(file, 1000, {mark("own")});
  Texts expected{"own 0"};
  const std::string row = "Virtual threads 1 (65 in turn): ";
  for (uint32_t id = 0; id < 65; ++id) {
    const uint64_t time = 10 * id + 1;
    file.resume(1, 1000 + time, 500 - id);
    add(file, 1001 + time, {enter(1), small(kId, id), {Tag::kEvent, 1000, packed(uint64_t{5})}});
    add(file, 1002 + time, {leave(1)});
    file.record(1, 1003 + time, Tag::kSuspend, 0);
    expected.push_back(row + "a " + std::to_string(time + 1) + "-" + std::to_string(time + 2) +
                       " fiber=" + std::to_string(500 - id) + " id=" + std::to_string(id));
    expected.push_back(row + "level 5 at " + std::to_string(time + 1));
  }
  check_everywhere(file, expected);
}

TEST_CASE("named fibers share rows once a process has more than 64") {
  for (const uint64_t count : {64, 65}) {
    SyntheticFile file = file_with_keys();
    Texts expected;
    for (uint64_t fiber = 0; fiber < count; ++fiber) {
      const std::string name = "task-" + std::to_string(fiber);
      file.name_track(kFiberTrackBit | fiber, name);
      add_on(file, kFiberTrackBit | fiber, 1000 + fiber, {mark("m")});
      const std::string line = ": m " + std::to_string(fiber);
      expected.push_back(count == 64 ? name + line
                                     : std::string("Virtual threads 1 (65 in turn)")
                                           .append(line)
                                           .append(" fiber='")
                                           .append(name)
                                           .append("'"));
    }
    check_everywhere(file, expected);
  }
}
