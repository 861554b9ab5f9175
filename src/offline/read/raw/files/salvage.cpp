#include "offline/read/raw/files/salvage.h"

#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/files/file_index.h"
#include "shared/format/block.h"
#include "shared/format/checksum.h"

namespace extrae::raw {
namespace {

// Looking no further than this lets another program's large file be refused at once.
struct Beginning {
  format::FileHeader header;
  format::ChunkHeader first_chunk;  // or block
};

bool is_newer(const format::FileHeader& header) {
  return header.magic == format::kDataMagic && header.version > format::kBoundedVersion;
}

format::LiveHeader live_header_beside(std::filesystem::path path) {
  format::LiveHeader header{};
  if (exists(path.replace_extension(format::kLiveExtension)))
    io::File::open(path).read_some(0, io::writable_bytes_of(header));
  return header;
}

// The first anchor was taken as the files opened, just before the first event, or in the oldest block.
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
    const format::LiveHeader live = live_header_beside(path);
    const bool has_live_file = live.magic == format::kLiveMagic;
    const bool is_bounded = beginning.first_chunk.magic == format::kBlockMagic;
    const bool has_chunks = is_bounded || beginning.first_chunk.magic == format::kChunkMagic;
    if (is_newer(beginning.header) || (!has_live_file && !has_chunks)) return std::nullopt;

    RawFile file;
    file.path = path;
    file.is_bounded = is_bounded;
    read_status(data, file);
    // With a clock of its own it is aligned by the wall clock, like another host.
    file.clock_domain = file.process_key = file.family_key = format::hash(path.filename().native());
    file.file_id = has_live_file ? live.file_id : file.process_key;
    file.host = "unknown";
    file.program = path.filename();
    if (recover_clock(file)) return file;
  } catch (const io::Error&) {
    return std::nullopt;  // the caller reports why the header could not be read
  }
  return std::nullopt;
}

}  // namespace extrae::raw
