#include <cmath>

#include "offline/read/raw/merged_regions.h"
#include "shared/format/catalogue.h"

using namespace test;
using extrae::format::kMarkType;
using extrae::format::Tag;

TEST_CASE("each type of real numbers gets the decimals that it needs and that fit") {
  SyntheticFile file(1);
  const auto real = [&](uint32_t type, double value) {
    file.record(1, 1002, Tag::kRealEvent, type, packed(value));
  };
  file.event(1, 1001, 1, 7);
  file.event(1, 1001, 5, (uint64_t{1} << 53) + 1);
  for (const double value : {2.5, -0.25}) real(1, value);
  real(2, 3e-12);
  for (const double value : {1e13, 1.0 / 3}) real(3, value);
  for (const double value : {0.5, 1e300, -1e300, std::nan(""), HUGE_VAL}) real(4, value);
  real(5, 1);
  file.on_track(1, 1003, 1, inner_record(Tag::kEvent, 1, packed(int64_t{-2})));
  file.record(0, 1000, Tag::kTypeLabel, 0, packed(1) + "Load");
  file.record(0, 1000, Tag::kMetric, 0, packed(1, 0) + "kW");
  const Sandbox sandbox;
  file.save(sandbox.directory());
  const std::string said = sandbox.succeed("extrae merge . -o t.prv").err;
  const PrvFile trace = sandbox.load("t.prv");
  CHECK(values_of(trace, 1) == Values{700, 250, -25, -200});
  CHECK(values_of(trace, 2) == Values{3});
  CHECK(values_of(trace, 3) == Values{100'000'000'000'000, 3});
  CHECK(values_of(trace, 4) == Values{5, INT64_MAX, -INT64_MAX});
  CHECK_HAS(sandbox.read("t.pcf"), "Load (kW)\nPRECISION 2\n");
  CHECK_HAS(sandbox.read("t.pcf"), "Type 2\nPRECISION 12\n");
  CHECK_HAS(said, "left out 2 values of NaN or infinity");
  CHECK_HAS(said, "wrote 2 real values beyond");
  CHECK_HAS(said, "rounded 1 real value");
  CHECK_HAS(said, "rounded 1 integer");
}

TEST_CASE("marks keep their texts, however many and long those are") {
  constexpr size_t kCount = 110'000;
  const auto text_of = [](size_t number) { return std::to_string(number) + std::string(160, 'x'); };
  SyntheticFile file(1);
  for (size_t number = 0; number <= kCount; ++number)
    file.record(1, 1001 + number, Tag::kText, 0, packed(kMarkType) + text_of(number % kCount));
  const PrvFile trace = merged(file);
  const Values values = values_of(trace, kMarkType);
  REQUIRE(values.size() == kCount + 1);
  CHECK(trace.labels.at(kMarkType).size() == kCount);
  CHECK(trace.labels.at(kMarkType).at(values[kCount - 1]) == text_of(kCount - 1));
  CHECK(values.back() == values.front());
  CHECK(trace.merger_said == "");
}

TEST_CASE("flows pair within their process, and one that never ends is only noted") {
  namespace format = extrae::format;
  const auto end = [](uint64_t id) {
    return packed(format::MessageEnd{format::kOwnTask, 0, 0, id, format::kFlowCommunicator, 0});
  };
  SyntheticFile file(1);
  file.record(1, 1001, Tag::kSend, 0, end(1));
  file.record(1, 1002, Tag::kSend, 0, end(2));
  file.on_track(1, 1003, 5, inner_record(Tag::kReceive, 0, end(2)));
  const PrvFile trace = merged(file);
  CHECK(arrows_of(trace) == Texts{"0>1 size=0 tag=0"});
  CHECK_HAS(trace.merger_said, "1 flow that never ended");
  CHECK(trace.merger_said.find("warning") == std::string::npos);
}
