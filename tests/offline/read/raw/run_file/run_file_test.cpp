#include <fmt/format.h>

#include <cstring>
#include <random>
#include <set>

#include "offline/read/raw/merged_trace.h"
#include "offline/read/raw/run_file/block.h"
#include "offline/read/raw/run_file/columns.h"
#include "offline/read/raw/run_file/manifest.h"
#include "offline/read/raw/run_file/stored_runs.h"
#include "shared/format/checksum.h"
#include "support/synthetic_file.h"

using namespace extrae;  // NOLINT(google-build-using-namespace)
using format::Tag;
using raw::run_file::Kind;
using raw::run_file::Part;
using raw::run_file::PartHeader;
using test::packed;

namespace {

std::string bytes_of(raw::ChunkStore& store, const raw::StreamIndex& stream) {
  std::string bytes = packed(stream.id, stream.os_thread, stream.first_ticks);
  for (const raw::ChunkRef& chunk : stream.chunks) {
    std::string more(sizeof(format::ChunkHeader) + chunk.length, '\0');
    store.read(chunk, 0, std::as_writable_bytes(std::span(more)));
    bytes += packed(chunk.length) + more;
  }
  return bytes;
}

// Everything of a run, to compare it by.
std::string bytes_of(raw::IndexedRun& run) {
  std::string bytes;
  for (const std::vector<raw::FileIndex>& application : run.applications) {
    bytes += "application";
    for (const raw::FileIndex& index : application) {
      const raw::RawFile& file = index.file;
      bytes += file.path + file.host + file.program + file.live_directory +
               packed(file.size, file.status, file.has_damaged_status, file.file_id, file.run_id,
                      file.process_key, file.family_key, file.clock_domain, file.outputs_key, file.descent_id,
                      file.overlap_id, file.is_founder, file.start, file.tick_source, file.pid,
                      file.parent_pid, file.fork_depth, file.is_profile, file.is_bounded,
                      index.kept.is_restated, index.was_running, index.kept.complete_from, index.kept.from,
                      index.kept.until, index.kept.max_age_ns, index.lost.size());
      for (const uint64_t key : file.ancestor_keys) bytes += packed(key);
      bytes += bytes_of(run.store, index.definitions);
      for (const raw::StreamIndex& thread : index.threads) bytes += bytes_of(run.store, thread);
      for (const raw::TotalsIndex& table : index.totals)
        bytes += bytes_of(run.store, table.parts) + packed(table.is_whole);
    }
  }
  for (const auto& [name, text] : run.attachments) bytes += name + text;
  return bytes;
}

// Headers and records of any bits, whose kinds and lengths make no sense.
raw::StreamIndex random_stream(uint32_t id, raw::ChunkStore& store, std::mt19937_64& random) {
  raw::StreamIndex stream{id, static_cast<uint32_t>(random()), random(), {}};
  for (uint64_t chunks = 1 + random() % 3; chunks > 0; --chunks) {
    std::vector<uint64_t> words(raw::run_file::kHeaderWords + random() % 300);
    for (uint64_t& word : words) word = random() % 50 == 0 ? random() : random() & 0x1F'FFFF'FFFF;
    format::ChunkHeader header{};
    std::memcpy(static_cast<void*>(&header), words.data(), sizeof header);
    stream.chunks.push_back(store.add_copy(header, std::as_bytes(std::span(words)).subspan(sizeof header)));
  }
  return stream;
}

raw::IndexedRun random_run(std::mt19937_64& random) {
  raw::IndexedRun run;
  run.applications.resize(2);
  for (uint32_t number = 0; number < 3; ++number) {
    raw::FileIndex& index = run.applications[number % 2].emplace_back();
    raw::RawFile& file = index.file;
    for (uint64_t* field : {&file.size,
                            &file.status.lost,
                            &file.status.refused,
                            &file.status.chunks,
                            &file.status.end_ticks,
                            &file.status.end_wall_ns,
                            &file.status.checksum,
                            &file.file_id,
                            &file.run_id,
                            &file.process_key,
                            &file.family_key,
                            &file.clock_domain,
                            &file.outputs_key,
                            &file.descent_id,
                            &file.overlap_id,
                            &file.start.ticks,
                            &file.start.monotonic_ns,
                            &file.start.wall_ns,
                            &file.ancestor_keys.emplace_back(),
                            &index.kept.complete_from,
                            &index.kept.from,
                            &index.kept.until,
                            &index.kept.max_age_ns})
      *field = random();
    for (uint32_t* field :
         {&file.status.task, &file.status.task_count, &file.pid, &file.parent_pid, &file.fork_depth})
      *field = static_cast<uint32_t>(random());
    for (bool* field : {&file.has_damaged_status, &file.is_founder, &file.is_profile, &file.is_bounded,
                        &index.kept.is_restated, &index.was_running})
      *field = random() % 2 == 0;
    for (std::string* field : {&file.path, &file.host, &file.program, &file.live_directory})
      *field = std::to_string(random());
    file.tick_source = static_cast<format::TickSource>(number);
    index.definitions = random_stream(0, run.store, random);
    for (uint32_t id = 1; id < 30; id += 1 + number)
      index.threads.push_back(random_stream(id, run.store, random));
    index.threads[1].chunks.clear();
    if (file.is_profile) index.totals.push_back({random_stream(1, run.store, random), random() % 2 == 0});
  }
  run.attachments = {{"empty", ""},
                     {"long", std::string(raw::run_file::kSegmentSize * (1 + random() % 2), 'x')},
                     {"short", "text"}};
  return run;
}

// Each thread has a call that lasts for the whole run, with short ones inside. So has a track.
struct SteadyRun {
  static constexpr uint64_t kCalls = 6000;

  SteadyRun() {
    test::SyntheticFile file(7);
    for (const uint32_t region : {1, 2, 3}) file.define_region(region, fmt::format("region {}", region));
    file.on_track(3, 1000, 5, test::inner_record(Tag::kEnter, 3));
    file.end_chunk(3);
    file.on_track(3, 900'000, 5, test::inner_record(Tag::kLeave, 3));
    for (const uint32_t stream : {1, 2}) {
      uint64_t now = 1000;
      file.record(stream, now, Tag::kEnter, 1);
      for (uint64_t call = 0; call < kCalls; ++call) {
        file.record(stream, now += 1 + call * call % 97, Tag::kEnter, 2);
        file.record(stream, now += 10, Tag::kLeave, 2);
      }
      file.record(stream, now + 1, Tag::kLeave, 1);
    }
    file.save(box.directory());
    run = test::index_directory(box.directory());
    run.attachments["notes"] = "some notes";
    write_run_file(run, {}, path, io::unwatched(), test::kSmallBlocks);
    bytes = test::read_file(path);
    parts = test::parts_of(path);
  }

  raw::IndexedRun read(const std::string& changed) {
    findings = {};
    box.write("changed.extrae", changed);
    return raw::read_run_file(box.directory() / "changed.extrae", io::unwatched(), findings);
  }

  std::string flipped(std::initializer_list<uint64_t> offsets) const {
    std::string changed = bytes;
    for (const uint64_t offset : offsets) changed[offset] ^= 1;
    return changed;
  }

  std::string flipped_copies(Kind kind) const {
    return flipped({std::ranges::find(parts, kind, kind_of)->offset + 50,
                    std::ranges::find(parts.rbegin(), parts.rend(), kind, kind_of)->offset + 50});
  }

  static Kind kind_of(const Part& part) { return part.header.kind; }

  test::Sandbox box;
  std::filesystem::path path = box.directory() / "run.extrae";
  raw::IndexedRun run;
  std::string bytes;
  std::vector<Part> parts;
  io::Findings findings;
};

class CallCounter final : public model::Sink {
 public:
  explicit CallCounter(raw::IndexedRun run) {
    io::Findings findings;
    raw::MergedTrace(std::move(run), {}, io::unwatched(), findings).trace({}).replay(*this);
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (end.is_measured) durations[slice.region.name()].push_back(end.time - slice.begin);
  }
  void metric(model::Location location, uint64_t /*time*/, const model::Metric& metric,
              const model::Number& value) override {
    if (metric.meaning != model::Metric::Meaning::kMissingRecords) return;
    missing += std::get<int64_t>(value);
    if (location.thread < 2) threads_with_gaps.insert(location.thread);
  }

  void arrow(const model::Arrow& message) override { delays.push_back(message.received - message.sent); }

  std::vector<uint64_t> delays;
  std::map<std::string, std::vector<uint64_t>> durations;
  uint64_t missing = 0;
  std::set<uint32_t> threads_with_gaps;
};

// With the checksums that make it a part, and none of the writer's padding.
std::string sealed(PartHeader header, const std::string& stored) {
  header.stored_size = static_cast<uint32_t>(stored.size());
  header.stored_checksum = format::hash(stored);
  header.checksum = header_checksum(header);
  return packed(header) + stored;
}

}  // namespace

TEST_CASE("a run file gives back every bit of a run, and the same run gives the same file") {
  const test::Sandbox box;
  const std::filesystem::path path = box.directory() / "run.extrae";
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    std::mt19937_64 random(seed);
    raw::IndexedRun run = random_run(random);
    io::Findings of_indexing;
    of_indexing.explain("it was killed");
    of_indexing.damage("it lacks a chunk");
    write_run_file(run, of_indexing, path, io::unwatched(), test::kSmallBlocks);
    const std::string first = test::read_file(path);
    io::Findings findings;
    raw::IndexedRun again = raw::read_run_file(path, io::unwatched(), findings);
    CHECK((bytes_of(again) == bytes_of(run)));
    REQUIRE(test::texts_of(findings) == "it was killed\nit lacks a chunk\n");
    CHECK((findings.all().front().is_explanation && findings.has_damage()));
    write_run_file(again, findings, path, io::unwatched(), test::kSmallBlocks);
    CHECK((test::read_file(path) == first));
  }
}

TEST_CASE("damage to any part of a run file is reported, and costs at most its block") {
  SteadyRun steady;
  const std::string whole = bytes_of(steady.run);
  REQUIRE(std::ranges::count(steady.parts, Kind::kRecords, SteadyRun::kind_of) > 4);
  REQUIRE(std::ranges::count(steady.parts, Kind::kOutline, SteadyRun::kind_of) > 0);
  for (const Part& part : steady.parts) {
    const uint64_t inside = part.offset + sizeof(PartHeader) + part.header.stored_size / 2;
    for (const std::string& changed :
         {steady.flipped({part.offset}), steady.flipped({part.offset + 9}), steady.flipped({inside}),
          std::string(steady.bytes).erase(inside, 3), std::string(steady.bytes).insert(inside, "\r")}) {
      INFO("the part at ", part.offset);
      raw::IndexedRun run = steady.read(changed);
      const std::string said = test::texts_of(steady.findings);
      CHECK(steady.findings.has_damage());
      CHECK_HAS(said, fmt::format("is damaged or cut short at offset {}", part.offset));
      if (part.header.kind != Kind::kRecords) {
        CHECK_HAS(said, "nothing of the run is lost");
        CHECK((bytes_of(run) == whole));
        continue;
      }
      CHECK_HAS(said, " in 1 block; the rest is used");
      CallCounter calls(std::move(run));
      const std::vector<uint64_t>& short_calls = calls.durations["region 2"];
      CHECK(short_calls.size() > 2 * SteadyRun::kCalls - test::kSmallBlocks / 16 - 4);
      CHECK(std::ranges::count(short_calls, 10) == std::ssize(short_calls));
      // Less the halves of calls at the edges of two gaps, and the records of longer calls.
      CHECK(calls.missing + 2 * short_calls.size() + 8 >= 4 * SteadyRun::kCalls);
      CHECK(calls.durations["region 1"].size() == 2 - calls.threads_with_gaps.size());
      CHECK(calls.durations["region 3"].empty());
    }
  }
}

TEST_CASE("a lost block of a run file shifts no MPI message") {
  constexpr uint64_t kMessages = 4000;
  const test::Sandbox box;
  for (const uint32_t task : {0, 1}) {
    test::SyntheticFile file(10 + task);
    file.header().status.task = task;
    file.record(0, 1000, Tag::kCommunicator, 0, packed(format::Communicator{1, 1, 2}, 0U, 1U));
    for (uint64_t message = 0; message < kMessages; ++message) {
      file.record(1, 2000 + 100 * message + uint64_t{30} * task, task == 0 ? Tag::kSend : Tag::kReceive, 0,
                  packed(format::MessageEnd{1 - task, 0, 8, 0, 1, 0}));
    }
    file.save(box.directory());
  }
  const std::filesystem::path path = box.directory() / "run.extrae";
  raw::IndexedRun run = test::index_directory(box.directory());
  write_run_file(run, {}, path, io::unwatched(), test::kSmallBlocks);
  const std::string bytes = test::read_file(path);
  for (const Part& part : test::parts_of(path)) {
    box.write("run.extrae", std::string(bytes).erase(part.offset, 1));
    io::Findings findings;
    const std::vector<uint64_t> delays =
        CallCounter(raw::read_run_file(path, io::unwatched(), findings)).delays;
    CHECK(delays.size() >= kMessages - test::kSmallBlocks / 40);
    CHECK(std::ranges::count(delays, 30) == std::ssize(delays));
  }
}

TEST_CASE("a run file that is cut short gives its earlier blocks") {
  SteadyRun steady;
  size_t calls_so_far = 0;
  for (const Part& part : steady.parts) {
    if (part.offset < 1000) continue;
    for (const uint64_t size : {part.offset, part.offset + 20, part.offset + 60}) {
      const size_t calls =
          CallCounter(steady.read(steady.bytes.substr(0, size))).durations["region 2"].size();
      CHECK(steady.findings.has_damage());
      CHECK(calls >= calls_so_far);
      calls_so_far = calls;
    }
  }
  CHECK(calls_so_far == 2 * SteadyRun::kCalls);
}

TEST_CASE("a run file that has lost both copies of a part says what that costs") {
  SteadyRun steady;
  CHECK(CallCounter(steady.read(steady.flipped_copies(Kind::kDefinitions))).durations["Region 2"].size() ==
        2 * SteadyRun::kCalls);
  CHECK_HAS(test::texts_of(steady.findings), "it has lost 1 block of names and totals");
  CHECK(steady.read(steady.flipped_copies(Kind::kAttachment)).attachments.empty());
  CHECK_HAS(test::texts_of(steady.findings), "it has lost its attachment notes");
  CHECK_THROWS_WITH(steady.read(steady.flipped_copies(Kind::kManifest)),
                    doctest::Contains("both copies of its list of processes"));
  CHECK_THROWS_WITH(steady.read(""), doctest::Contains("is empty"));
  CHECK_THROWS_WITH(steady.read("some text"), doctest::Contains("is not a run file"));
}

TEST_CASE("a newer run file is refused, and parts of another are not mixed in") {
  SteadyRun steady;
  CHECK_THROWS_WITH(
      steady.read(sealed({.version = 2}, "anything")),
      doctest::Contains("of version 2, but this release reads up to version 1; use a newer release"));
  steady.run.attachments["notes"] = "other notes";
  write_run_file(steady.run, {}, steady.path, io::unwatched());
  CHECK(steady.read(steady.bytes + test::read_file(steady.path)).attachments["notes"] == "some notes");
  CHECK_HAS(test::texts_of(steady.findings), fmt::format("at offset {}", steady.bytes.size()));
}

TEST_CASE("a part of a run file cannot ask for more than a fixed multiple of its size") {
  SteadyRun steady;
  raw::run_file::Block block;
  block.entries.assign(8, {.stream = {.id = 9, .chunks = 1}, .length = 200'000});
  block.words.assign(8 * words_of(block.entries.front()), format::head_word(Tag::kPopState, 0, 0));
  raw::run_file::Content content = encode_block(block);
  const PartHeader header = std::ranges::find(steady.parts, Kind::kRecords, SteadyRun::kind_of)->header;
  const std::string padded = pack_part(header, content);
  CHECK(padded.size() * raw::run_file::kMostExpansion > block.words.size() * format::kWordSize);
  CHECK(steady.read(padded + steady.bytes).applications[0][0].threads.back().id == 9);

  content.weight = 0;
  PartHeader huge = header;
  huge.size = UINT32_MAX;
  for (const std::string& part : {pack_part(header, content), sealed(huge, "x")}) {
    raw::IndexedRun run = steady.read(part + steady.bytes);
    CHECK((bytes_of(run) == bytes_of(steady.run)));
    CHECK_HAS(test::texts_of(steady.findings), "damaged or cut short at offset 0");
  }
  // One column of 6 bytes, which declares 2^35 applications.
  const std::string manifest = raw::run_file::pack_part({}, {{"\x06\x80\x80\x80\x80\x80\x01"}});
  CHECK_THROWS_WITH(steady.read(manifest), doctest::Contains("malformed list of processes"));
}

TEST_CASE("the raw files that a run file names are never opened or removed") {
  SteadyRun steady;
  const raw::RawFile& original = steady.run.applications[0][0].file;
  std::ofstream(std::filesystem::path(original.path).replace_extension(".live"))
      << packed(format::LiveHeader{format::kLiveMagic, original.file_id, 0});
  REQUIRE(open_live_file(original));
  const raw::RawFile file = steady.read(steady.bytes).applications[0][0].file;
  CHECK(!open_live_file(file));
  remove_raw_file(file);
  CHECK(std::filesystem::exists(original.path));
}
