#include "offline/read/raw/files/chunk_scan.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "shared/format/checksum.h"
#include "shared/format/file_header.h"
#include "shared/format/record.h"
#include "shared/format/totals.h"

namespace extrae::raw {
namespace {

using format::ChunkHeader;

std::span<const std::byte> whole_records(std::span<const std::byte> records) {
  size_t end = 0;
  while (records.size() - end >= format::kWordSize) {
    uint64_t head = 0;
    std::memcpy(&head, records.data() + end, sizeof head);
    const size_t size = format::record_size(head);
    if (format::tag_of(head) == 0 || size > format::kMaxRecordSize || size > records.size() - end) break;
    end += size;
  }
  return records.first(end);
}

// Reads a file forwards through a buffer that holds any chunk.
class Window {
 public:
  explicit Window(const io::File& file)
      : file_(file), size_(file.size()), buffer_(std::min<uint64_t>(size_, 2 * format::kLargeSlotSize)) {}

  uint64_t file_size() const { return size_; }

  // Shorter than `size` only at the end of the file.
  std::span<const std::byte> at(uint64_t offset, size_t size) {
    size = std::min<uint64_t>(size, size_ - offset);
    if (offset < begin_ || offset + size > begin_ + filled_) {
      begin_ = offset;
      // Small chunks are read many at a time, and large ones without overlap.
      const size_t wanted = std::min<uint64_t>(
          std::max(size + sizeof(ChunkHeader), format::kSmallSlotSize * 4), size_ - offset);
      filled_ = file_.read_some(offset, std::span(buffer_).first(wanted));
    }
    return std::span(buffer_).subspan(offset - begin_, std::min<uint64_t>(size, begin_ + filled_ - offset));
  }

 private:
  const io::File& file_;
  uint64_t size_;
  std::vector<std::byte> buffer_;
  uint64_t begin_ = 0;
  size_t filled_ = 0;
};

// A kill can end a write inside the header. The rest then reads as zeros, at the end of the file as in a
// hole.
ChunkHeader header_in(std::span<const std::byte> bytes) {
  ChunkHeader header{};
  std::memcpy(static_cast<void*>(&header), bytes.data(), bytes.size());
  return header;
}

ChunkHeader read_slot_header(const io::File& file, uint64_t offset) {
  ChunkHeader header{};
  file.read_some(offset, io::writable_bytes_of(header));
  return header;
}

bool is_same_chunk(const ChunkHeader& left, const ChunkHeader& right) {
  return left.stream == right.stream && left.sequence == right.sequence &&
         left.base_ticks == right.base_ticks && left.lost == right.lost && left.length <= right.length;
}

// A read is not atomic. Only between two others that agree with it is a header known not to be torn, and the
// records known to be that chunk's.
void copy_slot(const io::File& file, uint64_t offset, const ChunkHeader& before,
               std::vector<std::byte>& buffer, ChunkStore& store, ChunkScan& scan) {
  const ChunkHeader header = read_slot_header(file, offset);
  if (!is_plausible(header) || header.length == 0) return;
  buffer.resize(header.length);
  buffer.resize(file.read_some(offset + sizeof header, buffer));
  if (!is_same_chunk(before, header) || !is_same_chunk(header, read_slot_header(file, offset))) return;
  const auto records = whole_records(buffer);
  scan.chunks.push_back(found_chunk(header, store.add_copy(header, records), false));
  if (records.size() < header.length) scan.has_damaged_live_file = true;
}

// A busy thread saves its table every millisecond. So its parts are read together, and again if that happened
// meanwhile.
void copy_table(const io::File& file, std::span<const uint64_t> offsets, std::vector<std::byte>& buffer,
                ChunkStore& store, ChunkScan& scan) {
  constexpr int kAttempts = 4;
  const auto sum_of_sequences = [&] {
    uint64_t sum = 0;
    for (const uint64_t offset : offsets) sum += read_slot_header(file, offset).sequence;
    return sum;
  };
  uint64_t before = sum_of_sequences();
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    for (const uint64_t offset : offsets)
      copy_slot(file, offset, read_slot_header(file, offset), buffer, store, scan);
    if (const uint64_t after = sum_of_sequences(); std::exchange(before, after) == after) return;
  }
}

}  // namespace

bool is_plausible(const ChunkHeader& header) {
  const size_t slot_size = size_t{header.slot_kib} * 1024;
  return header.magic == format::kChunkMagic && header.version == format::kVersion &&
         slot_size >= format::kSmallSlotSize && slot_size <= format::kLargeSlotSize &&
         slot_size % format::kSmallSlotSize == 0 && header.length <= slot_size - sizeof header &&
         header.length % format::kWordSize == 0;
}

FoundChunk found_chunk(const ChunkHeader& header, ChunkRef ref, bool is_verified) {
  return {ref,
          header.base_ticks,
          header.stream,
          header.sequence,
          header.os_thread,
          is_verified,
          follows_overwritten(header) ? std::optional(records_missing_before(header)) : std::nullopt};
}

std::optional<ChunkHeader> whole_chunk_at(std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(ChunkHeader)) return std::nullopt;
  const ChunkHeader header = header_in(bytes.first(sizeof(ChunkHeader)));
  if (!is_plausible(header) || header.length > bytes.size() - sizeof header) return std::nullopt;
  return header;
}

void scan_data_file(const io::File& file, uint32_t source, ChunkScan& scan, io::Progress& progress) {
  Window window(file);
  bool is_in_bad_range = false;
  // Byte by byte through damage, since a careless copy may have shifted what follows.
  for (uint64_t offset = sizeof(format::FileHeader); offset < window.file_size();) {
    const std::span<const std::byte> start = window.at(offset, sizeof(ChunkHeader));
    if (start.empty()) break;
    const bool is_zero = start.front() == std::byte{0};
    const ChunkHeader header = header_in(start);
    if (is_plausible(header)) {
      const auto bytes = window.at(offset, sizeof header + header.length);
      const auto records = bytes.subspan(std::min(bytes.size(), sizeof header));
      if (records.size() == header.length && header.checksum == format::chunk_checksum(header, records)) {
        scan.chunks.push_back(found_chunk(header, {offset, source, header.length}, true));
        is_in_bad_range = false;
        offset += bytes.size();
        progress.advance(bytes.size());
        continue;
      }
      if (!records.empty() && records.size() < header.length) {
        const auto length = static_cast<uint32_t>(whole_records(records).size());
        scan.chunks.push_back(found_chunk(header, {offset, source, length}, false));
      }
      scan.bad_ranges.push_back({offset, true, header.stream, header.sequence});
      is_in_bad_range = true;
    } else if (!is_zero && !is_in_bad_range) {
      scan.bad_ranges.push_back({.offset = offset});
      is_in_bad_range = true;
    }
    ++offset;
  }
}

void scan_live_file(const io::File& file, ChunkStore& store, ChunkScan& scan, uint64_t end) {
  std::vector<std::byte> buffer;
  std::map<uint32_t, std::vector<uint64_t>> tables;  // the offsets of a profile's slots, by stream
  end = std::min(end, file.size());
  for (uint64_t offset = format::kSmallSlotSize; offset < end;) {
    const ChunkHeader header = read_slot_header(file, offset);
    if (!is_plausible(header)) {
      offset += format::kSmallSlotSize;
      continue;
    }
    if ((header.stream & format::kTotalsBit) != 0) {
      tables[header.stream].push_back(offset);
    } else {
      copy_slot(file, offset, header, buffer, store, scan);
    }
    offset += size_t{header.slot_kib} * 1024;
  }
  for (const auto& [stream, offsets] : tables) copy_table(file, offsets, buffer, store, scan);
}

}  // namespace extrae::raw
