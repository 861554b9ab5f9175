#include "offline/read/raw/follow/data_tail.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "offline/read/raw/files/block_table.h"
#include "offline/read/raw/files/chunk_scan.h"
#include "shared/format/checksum.h"
#include "shared/format/record.h"

namespace extrae::raw {

using format::BlockHeader;
using format::ChunkHeader;

DataTail::DataTail(const RawFile& file, ReadLimits limits, std::vector<std::byte>& buffer, Sink& sink)
    : file_(io::File::open(file.path)),
      most_unread_(limits.first),
      later_limit_(limits.later),
      buffer_(buffer),
      sink_(sink),
      is_bounded_(file.is_bounded) {}

bool DataTail::read(bool is_last) {
  const uint64_t before = position_;
  if (is_bounded_) read_blocks();
  const bool is_complete = is_bounded_ || read_plain(is_last);
  most_unread_ = std::max(later_limit_, std::min(position_ - before, most_unread_) / 2);
  return is_complete;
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

// The last chunk of such a block is written again as it grows.
void DataTail::read_lasting_block(uint64_t offset, uint32_t size) {
  const uint64_t first = offset + sizeof(BlockHeader);
  Lasting& read = lasting_.try_emplace(offset, first, first).first->second;
  ChunkHeader last{};
  file_.read_some(read.last_chunk, io::writable_bytes_of(last));
  if (read.last_chunk + sizeof last + last.length != read.end) read.end = read.last_chunk;
  if (const uint64_t chunk = walk(read.end, {.end = offset + size}); chunk != 0) read.last_chunk = chunk;
}

// Chunks are written one at a time, so the first that is not whole is the end so far.
void DataTail::read_blocks() {
  BlockTable table = read_block_table(file_);
  // The headers are not read at one moment, so a block may have been begun just behind the reading.
  if (!table.kept.empty() && table.newest() - table.first_kept >= table.kept.size())
    table = read_block_table(file_);
  for (const Block& block : table.lasting) read_lasting_block(block.offset, table.block_size);
  // The oldest block is kept only for its names.
  if (const auto second = table.kept.upper_bound(table.first_kept);
      table.first_kept > 1 && second != table.kept.end())
    kept_since_ticks_ = second->second.header.value_or(BlockHeader()).begin_ticks;
  bool has_gap = false;
  for (auto entry = table.kept.lower_bound(block_number_); entry != table.kept.end(); ++entry) {
    const uint64_t start = entry->second.offset;
    const BlockHeader header = entry->second.header.value_or(BlockHeader());
    if (header.number != block_number_) {
      has_gap = has_gap || header.number != block_number_ + 1 || header.previous_length != read_of_block_;
      block_number_ = header.number;
      read_of_block_ = 0;
    }
    Range range{.end = start + header.size, .block_number = header.number};
    if (table.newest() - header.number > most_unread_ / table.block_size + 1) {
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
  return is_plausible(header) && offset + sizeof header + header.length <= end ? std::optional(header)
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
