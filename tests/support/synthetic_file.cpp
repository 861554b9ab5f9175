#include "support/synthetic_file.h"

#include <algorithm>
#include <fstream>

#include "shared/format/checksum.h"
#include "shared/format/payloads.h"

namespace test {

namespace format = extrae::format;
using format::Tag;

SyntheticFile::SyntheticFile(uint32_t pid, uint64_t start) {
  header_.magic = format::kDataMagic;
  header_.version = format::kVersion;
  header_.size = sizeof header_;
  header_.status.task = format::kNoTask;
  header_.status.end_ticks = start;
  header_.file_id = header_.process_key = header_.family_key = header_.pid = pid;
  header_.start = {start, start, start};
  header_.host = {"here"};
  header_.program = {"synthetic"};
}

format::ChunkBuilder& SyntheticFile::builder(uint32_t stream, uint64_t ticks) {
  header_.status.end_ticks = std::max(header_.status.end_ticks, ticks);
  Stream& state = streams_[stream];
  if (state.slot.empty()) {
    state.slot.resize(format::kSmallSlotSize / sizeof(format::ChunkHeader));
    format::ChunkHeader chunk{};
    chunk.version = format::kVersion;
    chunk.slot_kib = format::kSmallSlotSize / 1024;
    chunk.stream = stream;
    chunk.sequence = state.sequence++;
    chunk.os_thread = header_.pid + stream;
    chunk.base_ticks = ticks;
    chunk.context = state.context;
    state.builder.start(state.slot.data(), chunk);
  }
  return state.builder;
}

void SyntheticFile::end_chunk(uint32_t stream) {
  Stream& state = streams_[stream];
  if (state.slot.empty()) return;
  format::ChunkHeader& chunk = state.slot.front();
  chunk.checksum = format::chunk_checksum(chunk, format::published_records(chunk));
  chunks_.append(reinterpret_cast<const char*>(&chunk), sizeof chunk + chunk.length);
  ++header_.status.chunks;
  state.slot = std::vector<format::ChunkHeader>();
}

void SyntheticFile::event(uint32_t stream, uint64_t ticks, uint32_t type, uint64_t value) {
  while (!builder(stream, ticks).add_event(ticks, type, value)) end_chunk(stream);
}

void SyntheticFile::record(uint32_t stream, uint64_t ticks, Tag tag, uint32_t operand,
                           const std::string& rest) {
  while (!builder(stream, ticks).add(ticks, tag, operand, std::as_bytes(std::span(rest)))) end_chunk(stream);
  format::ThreadContext& context = streams_[stream].context;
  if (tag == Tag::kSelectRow) context.row = operand;
  if (tag == Tag::kSuspend) context.mount = format::Mount::kSuspended;
  if (tag == Tag::kThreadEnd) end_chunk(stream);
}

void SyntheticFile::resume(uint32_t stream, uint64_t ticks, uint64_t id) {
  record(stream, ticks, Tag::kResume, 0, packed(id));
  streams_[stream].context.virtual_thread = id;
  streams_[stream].context.mount = format::Mount::kResumed;
}

void SyntheticFile::message(uint32_t stream, uint64_t ticks, Tag end, uint32_t partner, uint32_t tag,
                            uint64_t size) {
  record(stream, ticks, end, 0,
         packed(format::MessageEnd{partner, tag, size, 0, format::kUserCommunicator, 0}));
}

void SyntheticFile::define_region(uint32_t region, const std::string& name, const std::string& file,
                                  uint32_t line) {
  record(0, header_.start.ticks, Tag::kRegion, 0,
         packed(format::Region{region, line, 0, 0, 0}) + name + '\0' + file);
}

void SyntheticFile::name_track(uint64_t track, const std::string& name) {
  record(0, header_.start.ticks, Tag::kTrack, 0, packed(format::Track{track, 0}) + name);
}

void SyntheticFile::on_track(uint32_t stream, uint64_t ticks, uint64_t track, const std::string& inner) {
  record(stream, ticks, Tag::kOnTrack, 0, packed(track) + inner);
}

void SyntheticFile::place(uint64_t track, int64_t time_ns, const std::string& inner,
                          format::PlacedClock clock) {
  record(1, header_.start.ticks, Tag::kPlaced, 0, packed(format::Placed{track, time_ns, clock, 0}) + inner);
}

void SyntheticFile::span(uint64_t track, uint32_t region, int64_t begin_ns, int64_t end_ns) {
  place(track, begin_ns, inner_record(Tag::kSpan, region, packed(end_ns - begin_ns)));
}

std::string inner_record(Tag tag, uint32_t operand, const std::string& rest) {
  const bool has_payload = static_cast<unsigned>(tag) >= format::kFirstPayloadTag;
  return packed(format::head_word(tag, 0, has_payload ? rest.size() : operand)) + rest;
}

std::filesystem::path SyntheticFile::save(const std::filesystem::path& directory) {
  for (const auto& [id, stream] : streams_) end_chunk(id);
  header_.status.checksum = format::status_checksum(header_.status);
  header_.checksum = format::file_header_checksum(format::bytes_of(header_));
  std::filesystem::create_directories(directory / "set-0");
  std::filesystem::path path =
      directory / "set-0" / ("TRACE@here." + std::to_string(header_.file_id) + ".mpit");
  std::ofstream(path, std::ios::binary) << packed(header_) << chunks_;
  std::ofstream(directory / "TRACE.mpits", std::ios::app) << path.string() << " named \n";
  return path;
}

}  // namespace test
