#include "offline/read/raw/cut/chunk_writer.h"

#include "shared/format/file_header.h"

namespace extrae::raw {

using format::Tag;

void ChunkWriter::begin(StreamIndex& stream, const format::ChunkHeader& header) {
  stream_ = &stream;
  start(header);
}

void ChunkWriter::start(format::ChunkHeader header) {
  header.version = format::kVersion;
  header.slot_kib = format::kLargeSlotSize / 1024;
  header.stream = stream_->id;
  header.os_thread = stream_->os_thread;
  header.checksum = 0;
  builder_.start(&slot_->header, header);
  context_ = header.context;
  selected_track_ = 0;
}

void ChunkWriter::start_next(format::ThreadContext context, uint64_t ticks) {
  format::ChunkHeader header = slot_->header;
  if (header.length > 0) {
    finish();
    header.lost = 0;
    header.base_ticks = ticks;
  }
  header.context = context;
  start(header);
}

void ChunkWriter::move_to(const format::ThreadContext& context, uint64_t ticks) {
  if (context != context_) start_next(context, ticks);
}

bool ChunkWriter::try_add(const Place& place, const Record& record) {
  const bool needs_track = record.tag == Tag::kTrackEnter || record.tag == Tag::kTrackLeave;
  if (needs_track && selected_track_ != place.selected_track) {
    if (!builder_.add(record.ticks, Tag::kSelectTrack, 0, format::bytes_of(place.selected_track)))
      return false;
    selected_track_ = place.selected_track;
  }
  if (record.tag == Tag::kEvent) return builder_.add_event(record.ticks, record.operand, record.value);
  const auto tag = static_cast<unsigned>(record.tag);
  const bool has_two_words = tag >= format::kFirstTwoWordTag && tag < format::kFirstPayloadTag;
  return builder_.add(record.ticks, record.tag, record.operand,
                      has_two_words ? format::bytes_of(record.value) : record.rest);
}

void ChunkWriter::add(const Place& place, const Record& record) {
  if (record.tag == Tag::kSelectTrack) return;
  if (format::context_after(context_, record) != place.context) start_next(place.context, record.ticks);
  if (!try_add(place, record)) {
    start_next(context_, record.ticks);
    if (!try_add(place, record)) throw io::Error("a record is too long for a chunk");
  }
  context_ = place.context;
}

void ChunkWriter::finish() {
  if (stream_->chunks.empty()) stream_->first_ticks = slot_->header.base_ticks;
  stream_->chunks.push_back(store_.add_copy(slot_->header, format::published_records(slot_->header)));
}

}  // namespace extrae::raw
