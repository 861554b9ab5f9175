#include "offline/read/raw/follow/data_tail.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"

namespace extrae::raw {

using format::BlockHeader;
using format::ChunkHeader;

bool may_be_chunk(const ChunkHeader& header) {
  const size_t slot_size = size_t{header.slot_kib} * 1024;
  return header.magic == format::kChunkMagic && header.version == format::kVersion &&
         slot_size >= format::kSmallSlotSize && slot_size <= format::kLargeSlotSize &&
         slot_size % format::kSmallSlotSize == 0 && header.length <= slot_size - sizeof header &&
         header.length % format::kWordSize == 0;
}

DataTail::DataTail(io::File file, uint64_t most_unread, std::vector<std::byte>& buffer, Sink& sink)
    : file_(std::move(file)), most_unread_(most_unread), buffer_(buffer), sink_(sink) {
  uint32_t version = 0;
  file_.read_some(offsetof(format::FileHeader, version), io::writable_bytes_of(version));
  is_bounded_ = version == format::kBoundedVersion;
}

bool DataTail::read(bool is_last) {
  if (!is_bounded_) return read_plain(is_last);
  read_blocks();
  return true;
}

bool DataTail::read_plain(bool is_last) {
  Range range{.end = file_.size()};
  if (range.end > offset_ && range.end - offset_ > most_unread_) {
    range.threads_from = range.end - most_unread_;
    walk(offset_, {.end = range.threads_from, .threads_from = range.threads_from});
    sink_.skip(end_of_gap(range.end));
  }
  const bool is_complete = read_range(range, is_last);
  position_ = offset_;
  return is_complete;
}

// Chunks of definitions are filled one after another. So the first record of the third from here is later
// than the writing of the first, and than all records in the chunks before that.
uint64_t DataTail::end_of_gap(uint64_t file_end) {
  uint64_t offset = offset_;
  for (int seen = 0; const std::optional<ChunkHeader> header = header_at(offset, file_end);) {
    if (holds_definitions(header->stream) && header->length > 0 && ++seen == 3) {
      uint64_t head = 0;
      file_.read_some(offset + sizeof *header, io::writable_bytes_of(head));
      const bool is_advance = format::tag_of(head) == static_cast<unsigned>(format::Tag::kAdvance);
      return header->base_ticks + (is_advance ? format::advance_of(head) : format::offset_of(head));
    }
    offset += sizeof *header + header->length;
  }
  return kUntilNow;
}

std::optional<BlockHeader> DataTail::block_header_at(uint64_t offset) const {
  BlockHeader header{};
  file_.read_some(offset, io::writable_bytes_of(header));
  const bool is_valid =
      header.magic == format::kBlockMagic && header.size >= format::kSmallSlotSize &&
      header.checksum == format::hash(format::bytes_of(header).first(offsetof(BlockHeader, checksum)));
  return is_valid ? std::optional(header) : std::nullopt;
}

// The last chunk of such a block is written again as it grows.
void DataTail::read_lasting_block(uint64_t offset, uint32_t size) {
  const uint64_t first = offset + sizeof(BlockHeader);
  Lasting& read = lasting_.try_emplace(offset, first, first).first->second;
  ChunkHeader last{};
  file_.read_some(read.last_chunk, io::writable_bytes_of(last));
  if (read.last_chunk + sizeof last + last.length != read.end) read.end = read.last_chunk;
  if (const uint64_t chunk = walk(read.end, {.end = offset + size}); chunk != 0) read.last_chunk = chunk;
}

// By number. Those that hold lasting definitions are read at once.
std::map<uint64_t, DataTail::Block> DataTail::find_blocks() {
  std::map<uint64_t, Block> blocks;
  const uint64_t file_size = file_.size();
  const std::optional<BlockHeader> first = block_header_at(sizeof(format::FileHeader));
  for (uint64_t offset = sizeof(format::FileHeader); first && offset < file_size; offset += first->size) {
    const std::optional<BlockHeader> header = block_header_at(offset);
    if (!header || header->size != first->size) continue;
    if (header->number == format::kLastingBlock) {
      read_lasting_block(offset, header->size);
    } else {
      blocks.try_emplace(header->number, offset, *header);
    }
  }
  return blocks;
}

// Chunks are written one at a time, so the first that is not whole is the end so far.
void DataTail::read_blocks() {
  const std::map<uint64_t, Block> blocks = find_blocks();
  if (blocks.empty()) return;
  const BlockHeader& newest = blocks.rbegin()->second.header;
  if (const auto oldest = blocks.lower_bound(newest.first_kept); oldest != blocks.end() && oldest->first > 1)
    kept_since_ticks_ = oldest->second.header.begin_ticks;
  const uint64_t first_wanted = newest.number - std::min(newest.number, most_unread_ / newest.size + 1);
  bool has_gap = false;
  for (auto entry = blocks.lower_bound(block_number_); entry != blocks.end(); ++entry) {
    const auto& [start, header] = entry->second;
    if (header.number != block_number_) {
      has_gap = has_gap || header.number != block_number_ + 1 || header.previous_length != read_of_block_;
      block_number_ = header.number;
      read_of_block_ = 0;
    }
    Range range{.end = start + header.size, .block_number = header.number};
    if (header.number < first_wanted) {
      range.threads_from = range.end;
      has_gap = true;
    } else if (std::exchange(has_gap, false)) {
      sink_.skip(header.begin_ticks);
    }
    uint64_t offset = start + sizeof header + read_of_block_;
    walk(offset, range);
    read_of_block_ = offset - start - sizeof header;
    position_ = (header.number - 1) * header.size + read_of_block_;
  }
}

// Threads reserve their ranges before they write them, so a later chunk may be there before an earlier one.
bool DataTail::read_range(const Range& range, bool is_last) {
  for (;;) {
    const uint64_t before = offset_;
    walk(offset_, range);
    if (offset_ != before) patience_.reset();
    if (offset_ >= range.end) return true;
    if (!is_last && !patience_.is_over()) return false;
    if (!find_next_chunk(range)) return true;
  }
}

// Returns the offset of the last chunk that it passed, or 0.
uint64_t DataTail::walk(uint64_t& offset, const Range& range) {
  uint64_t last_chunk = 0;
  buffered_ = 0;
  while (const std::optional<ChunkHeader> header = header_at(offset, range.end)) {
    if (offset >= range.threads_from || holds_definitions(header->stream)) {
      const auto records = records_at(offset, *header, range);
      if (!records) break;
      sink_.take_chunk(*header, *records);
    }
    last_chunk = std::exchange(offset, offset + sizeof *header + header->length);
  }
  return last_chunk;
}

// If there is none, it stays where a write that failed may be tried again.
bool DataTail::find_next_chunk(const Range& range) {
  for (uint64_t offset = offset_ + format::kWordSize; offset < range.end; offset += format::kWordSize) {
    const std::optional<ChunkHeader> header = header_at(offset, range.end);
    if (header && records_at(offset, *header, range)) {
      offset_ = offset;
      return true;
    }
    if (buffered_ == 0) break;  // the file has been cut short
    if (offset - offset_ > 2 * format::kLargeSlotSize) offset_ = offset - format::kLargeSlotSize;
  }
  return false;
}

std::optional<ChunkHeader> DataTail::header_at(uint64_t offset, uint64_t end) {
  ChunkHeader header{};
  const std::span<const std::byte> bytes = bytes_at(offset, sizeof header, end);
  if (bytes.empty()) return std::nullopt;
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  return may_be_chunk(header) && offset + sizeof header + header.length <= end ? std::optional(header)
                                                                               : std::nullopt;
}

std::optional<std::span<const std::byte>> DataTail::records_at(uint64_t offset, const ChunkHeader& header,
                                                               const Range& range) {
  const std::span<const std::byte> bytes = bytes_at(offset, sizeof header + header.length, range.end);
  if (bytes.empty()) return std::nullopt;
  const std::span<const std::byte> records = bytes.subspan(sizeof header);
  const uint64_t checksum = format::chunk_checksum(header, records);
  if (header.checksum != format::checksum_in_block(checksum, range.block_number)) return std::nullopt;
  return records;
}

// Empty unless they are all there.
std::span<const std::byte> DataTail::bytes_at(uint64_t offset, size_t size, uint64_t end) {
  if (offset + size > end) return {};
  if (offset < buffered_from_ || offset + size > buffered_from_ + buffered_) {
    // Small chunks are read many at a time, and a large one with the next header.
    const size_t wanted =
        std::min<uint64_t>(std::max(size + sizeof(ChunkHeader), format::kSmallSlotSize), end - offset);
    if (buffer_.size() < wanted) buffer_.resize(wanted);
    buffered_from_ = offset;
    buffered_ = file_.read_some(offset, std::span(buffer_).first(wanted));
    if (buffered_ < size) return {};
  }
  return std::span(buffer_).subspan(offset - buffered_from_, size);
}

}  // namespace extrae::raw
