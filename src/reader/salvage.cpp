#include "reader/salvage.h"

#include <algorithm>

#include "format/checksum.h"
#include "reader/cursor.h"
#include "reader/file_index.h"

namespace extrae::reader {
namespace {

struct Beginning {
  format::FileHeader header;
  format::ChunkHeader first_chunk;
};

// Looking no further lets another program's large file be refused at once.
bool looks_like_ours(const Beginning& beginning) {
  const bool is_newer =
      beginning.header.magic == format::kDataMagic && beginning.header.version > format::kVersion;
  return !is_newer && beginning.first_chunk.magic == format::kChunkMagic;
}

// The first anchor was taken as the files opened, just before the first event.
bool recover_clock(RawFile& file) {
  ChunkStore store;
  io::Findings reported_later;
  const FileIndex index = index_file(file, store, reported_later);
  for (Cursor cursor(store, index.definitions); cursor.next();) {
    if (cursor.record().tag != format::Tag::kClockAnchor) continue;
    file.start = fields_of<format::ClockAnchor>(cursor.record());
    file.tick_source = file.start.ticks == file.start.monotonic_ns ? format::TickSource::kMonotonicClock
                                                                   : format::TickSource::kCpuCounter;
    return true;
  }
  return false;
}

}  // namespace

std::optional<RawFile> salvage_raw_file(const std::filesystem::path& path) {
  try {
    const io::File data = io::File::open(path);
    Beginning beginning{};
    data.read_some(0, io::writable_bytes_of(beginning));
    if (!looks_like_ours(beginning)) return std::nullopt;

    RawFile file;
    file.path = path;
    file.header_size = sizeof(format::FileHeader);
    read_status(data, file);
    // With a clock of its own it is aligned by the wall clock, like another host.
    file.clock_domain = file.process_key = file.family_key = format::hash(path.filename().native());
    file.file_id = beginning.header.file_id;
    if (!open_live_file(file)) file.file_id = file.process_key;
    file.host = "unknown";
    file.program = path.filename();
    if (recover_clock(file)) return file;
  } catch (const io::Error&) {
    return std::nullopt;  // the caller reports why the header could not be read
  }
  return std::nullopt;
}

}  // namespace extrae::reader
