// RapidCheck's seed is fixed in tests/CMakeLists.txt. Its header is slow, so all properties are here.
#include <rapidcheck.h>

#include <algorithm>
#include <deque>

#include "offline/io/spill_sorter.h"
#include "offline/io/text.h"
#include "offline/read/raw/files/cursor.h"
#include "support/collected_trace.h"
#include "support/sandbox.h"
#include "support/synthetic_file.h"

using namespace extrae;
using format::Tag;

namespace {

// Below 2 to the power of a number that is itself random, so that every size of field is met.
uint64_t any_magnitude(int most_bits) {
  const int bits = *rc::gen::resize(100, rc::gen::inRange(1, most_bits + 1));
  return *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()) >> (64 - bits);
}

uint32_t below(uint32_t limit) { return *rc::gen::resize(100, rc::gen::inRange(0U, limit)); }

}  // namespace

TEST_CASE("any records read back as written through a buffer of any size") {
  CHECK(rc::check([] {
    struct Written {
      uint64_t ticks;
      uint32_t type;
      uint64_t value;
      std::string text;
      bool operator==(const Written&) const = default;
    };
    test::SyntheticFile file(1);
    std::vector<Written> written(below(200));
    for (Written& record : written) {
      record = {any_magnitude(50), static_cast<uint32_t>(any_magnitude(32)), any_magnitude(64), ""};
      if (below(8) == 0) record = {record.ticks, 0, 0, std::string(1 + below(3000), 'x')};
      if (record.text.empty()) {
        file.event(1, record.ticks, record.type, record.value);
      } else {
        file.record(1, record.ticks, Tag::kProperty, 0, record.text);
      }
    }
    file.record(1, 0, Tag::kThreadEnd, 0);

    const test::Sandbox sandbox;
    raw::ChunkStore store;
    io::Findings findings;
    const auto index = raw::index_file(raw::read_raw_header(file.save(sandbox.directory())), store, findings);
    std::vector<Written> read;
    for (raw::Cursor cursor(store, index.threads.at(0), 1 + below(500)); cursor.next();) {
      const raw::Record& record = cursor.record();
      if (record.tag == Tag::kEvent) read.push_back({record.ticks, record.operand, record.value, ""});
      if (record.tag == Tag::kProperty)
        read.push_back({record.ticks, 0, 0, std::string(raw::text_of(record, 0))});
    }
    RC_ASSERT(findings.all().empty());
    RC_ASSERT(read == written);
  }));
}

TEST_CASE("any streams merge into every event once and in order of time") {
  CHECK(rc::check([] {
    const test::Sandbox sandbox;
    std::vector<test::CollectedTrace::Event> expected;
    uint32_t row = 0;
    for (uint32_t task = 0, tasks = 1 + below(3); task < tasks; ++task) {
      test::SyntheticFile file(task + 1);
      file.header().status.task = task;
      for (uint32_t stream = 1, streams = 1 + below(4); stream <= streams; ++stream, ++row) {
        uint64_t time = 0;
        for (uint32_t left = 1 + below(30); left > 0; --left) {
          time += any_magnitude(26);
          expected.push_back({row, time, below(300), static_cast<int64_t>(any_magnitude(64))});
          file.event(stream, 1000 + time, expected.back().type, expected.back().value);
          if (below(10) == 0) file.end_chunk(stream);
        }
      }
      file.save(sandbox.directory());
    }
    auto merged = test::CollectedTrace(sandbox.directory()).events();
    RC_ASSERT(std::ranges::is_sorted(merged, {}, &test::CollectedTrace::Event::time));
    std::ranges::stable_sort(merged, {}, &test::CollectedTrace::Event::thread);
    RC_ASSERT(merged == expected);
  }));
}

TEST_CASE("messages pair first in first out with any sort memory") {
  CHECK(rc::check([] {
    test::SyntheticFile file(1);
    std::map<uint32_t, std::deque<uint64_t>> in_flight;
    std::map<uint64_t, uint64_t> expected;
    for (uint64_t time = 0, end = below(300); time < end; ++time) {
      const uint32_t tag = below(4);
      const bool is_send = in_flight[tag].empty() || below(2) == 0;
      file.message(1 + below(3), 1000 + time, is_send ? Tag::kSend : Tag::kReceive, 0, tag);
      if (is_send) {
        in_flight[tag].push_back(time);
      } else {
        expected[in_flight[tag].front()] = time;
        in_flight[tag].pop_front();
      }
    }
    const test::Sandbox sandbox;
    const test::CollectedTrace trace(file.save(sandbox.directory()), {.sort_memory = below(4000)});
    std::map<uint64_t, uint64_t> paired;
    for (const model::Arrow& message : trace.messages()) paired[message.sent] = message.received;
    RC_ASSERT(trace.messages().size() == expected.size());
    RC_ASSERT(paired == expected);
  }));
}

TEST_CASE("the spill sorter sorts like a sort in memory and can be read twice") {
  CHECK(rc::check([](std::vector<int> items) {
    io::SpillSorter<int> sorter(below(100));
    for (const int item : items) sorter.add(item);
    sorter.finish();
    std::ranges::sort(items);
    for (int pass = 0; pass < 2; ++pass) {
      std::vector<int> sorted;
      for (io::SpillSorter<int>::Reader reader(sorter); reader.peek() != nullptr; reader.pop()) {
        sorted.push_back(*reader.peek());
      }
      RC_ASSERT(sorted == items);
    }
  }));
}

TEST_CASE("any bytes become one line of UTF-8") {
  CHECK(rc::check([](const std::vector<char>& bytes) {
    const std::string line = io::as_one_line({bytes.data(), bytes.size()});
    RC_ASSERT(line.find_first_of(std::string("\n\r\t\0", 4)) == std::string::npos);
    RC_ASSERT(io::as_utf8(line) == line);
  }));
}
