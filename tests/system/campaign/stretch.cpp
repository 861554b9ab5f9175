#include "system/campaign/stretch.h"

#include <filesystem>
#include <optional>
#include <utility>

#include "offline/read/raw/files/cursor.h"
#include "shared/format/payloads.h"

namespace test {
namespace {

namespace format = extrae::format;
namespace fs = std::filesystem;
namespace raw = extrae::raw;

// Empty if the process died before it had a file.
raw::FileIndex index_of(const Round& round, raw::ChunkStore& store) {
  std::error_code is_absent;
  for (const fs::path& path : fs::directory_iterator(round.sandbox().directory() / "set-0", is_absent)) {
    extrae::io::Findings judged_elsewhere;
    if (path.extension() == ".mpit")
      return raw::index_file(raw::read_raw_header(path), store, judged_elsewhere);
  }
  return {};
}

std::optional<raw::Record> event_in(const raw::Record& record) {
  std::optional<raw::Record> inner = record;
  if (record.tag == format::Tag::kOnTrack) inner = raw::inner_record(record, sizeof(uint64_t));
  return inner && inner->tag == format::Tag::kEvent ? inner : std::nullopt;
}

// An event that is the first of its type in a chunk takes a word more.
size_t least_size_of(const raw::Record& record) {
  if (record.tag == raw::kChunkStart) return sizeof(format::ChunkHeader);
  if (record.tag == format::Tag::kEvent && record.value <= UINT32_MAX) return format::kWordSize;
  return format::record_size(format::head_word(record.tag, 0, record.operand));
}

}  // namespace

std::map<int64_t, StoredValues> read_stretch(const Round& round) {
  raw::ChunkStore store;
  const raw::FileIndex index = index_of(round, store);
  std::map<int64_t, StoredValues> by_type;
  for (const raw::StreamIndex& stream : index.threads) {
    raw::Cursor cursor(store, stream);
    // A chunk's time base is when the one before it was ended.
    demand(cursor.next() &&
               (cursor.chunk().sequence == 0 || cursor.chunk().base_ticks <= index.kept.complete_from),
           "stream " + std::to_string(stream.id) + " lacks a chunk of the complete stretch");
    while (cursor.next()) {
      const std::optional<raw::Record> event = event_in(cursor.record());
      if (!event) continue;
      StoredValues& values = by_type[event->operand];
      values.last = std::max(values.last, static_cast<int64_t>(event->value));
      if (event->ticks >= index.kept.complete_from) ++values.count_in_stretch;
    }
  }
  return by_type;
}

void demand_stretch_of(Round& round, int64_t least_bytes) {
  raw::ChunkStore store;
  raw::FileIndex index = index_of(round, store);
  if (index.kept.complete_from == 0) return;
  round.count("had dropped their oldest records");
  index.threads.push_back(index.definitions);
  size_t bytes = 0;
  for (const raw::StreamIndex& stream : index.threads) {
    for (raw::Cursor cursor(store, stream); cursor.next();) {
      const raw::Record& record = cursor.record();
      if (record.ticks >= index.kept.complete_from) bytes += least_size_of(record);
    }
  }
  demand(std::cmp_greater_equal(bytes, least_bytes),
         "the stretch has only so many bytes: " + std::to_string(bytes));
}

void demand_bound_of(Round& round, int64_t bytes) {
  demand_stretch_of(round, bytes / 10);
  for (const char* command : {"du -scB1 set-0/*", "du -scb set-0/*"}) {
    const int64_t size = std::stoll(round.run(std::string(command) + " 2>/dev/null | tail -1").out);
    demand(size <= bytes, "the files have so many bytes:" + words({size}));
  }
}

}  // namespace test
