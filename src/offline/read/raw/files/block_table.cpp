#include "offline/read/raw/files/block_table.h"

#include <algorithm>

#include "offline/read/raw/files/chunk_scan.h"
#include "shared/format/record.h"

namespace extrae::raw {
namespace {

constexpr uint64_t kFirstBlockOffset = sizeof(format::FileHeader);
constexpr uint32_t kBlockAlignment = 4096;
constexpr uint32_t kLargestBlockSize = 16 << 20;
// Far more than a run can begin, and safe to add to.
constexpr uint64_t kMostBlockNumbers = uint64_t{1} << 40;

std::optional<format::BlockHeader> block_header_at(const io::File& data, uint64_t offset) {
  format::BlockHeader header{};
  data.read_some(offset, io::writable_bytes_of(header));
  const bool is_good = format::is_block_header(header) && header.size > format::kSmallSlotSize &&
                       header.size <= kLargestBlockSize && header.size % kBlockAlignment == 0 &&
                       (offset - kFirstBlockOffset) % header.size == 0 && header.number < kMostBlockNumbers &&
                       header.first_kept < kMostBlockNumbers;
  return is_good ? std::optional(header) : std::nullopt;
}

uint32_t find_block_size(const io::File& data, uint64_t file_size) {
  for (uint64_t offset = kFirstBlockOffset; offset < file_size; offset += kBlockAlignment) {
    if (const auto header = block_header_at(data, offset)) return header->size;
  }
  return 0;
}

// A chunk's checksum has the number of its block mixed in.
std::optional<uint64_t> number_from_chunks(std::span<const std::byte> bytes, const BlockTable& table) {
  for (size_t at = sizeof(format::BlockHeader); at < bytes.size(); at += format::kWordSize) {
    const std::optional<format::ChunkHeader> chunk = whole_chunk_at(bytes.subspan(at));
    if (!chunk) continue;
    const uint64_t number = format::checksum_in_block(
        format::chunk_checksum(*chunk, bytes.subspan(at + sizeof *chunk, chunk->length)), chunk->checksum);
    if (number <= table.newest() + 1) return number;
  }
  return std::nullopt;
}

}  // namespace

BlockTable read_block_table(const io::File& data) {
  const uint64_t file_size = data.size();
  BlockTable table;
  table.block_size = find_block_size(data, file_size);
  if (table.block_size == 0) return table;
  for (uint64_t offset = kFirstBlockOffset; offset < file_size; offset += table.block_size) {
    const auto header = block_header_at(data, offset);
    if (!header || header->size != table.block_size) {
      table.unlabelled.push_back(offset);
      continue;
    }
    table.first_kept = std::max(table.first_kept, header->first_kept);
    const Block block{offset, header->number, header};
    if (block.number == format::kLastingBlock) {
      table.lasting.push_back(block);
    } else {
      table.kept[block.number] = block;
    }
  }
  table.kept.erase(table.kept.begin(), table.kept.lower_bound(table.first_kept));
  return table;
}

void recover_unlabelled_blocks(const io::File& data, BlockTable& table) {
  std::vector<std::byte> bytes;
  for (const uint64_t offset : table.unlabelled) {
    bytes.resize(table.block_size);
    bytes.resize(data.read_some(offset, bytes));
    const std::optional<uint64_t> number = number_from_chunks(bytes, table);
    if (number == format::kLastingBlock) {
      table.lasting.push_back({offset, *number, std::nullopt});
    } else if (number && *number >= table.first_kept) {
      table.kept.try_emplace(*number, Block{offset, *number, std::nullopt});
    }
  }
}

bool is_unchanged(const io::File& data, const Block& block) {
  const auto header = block_header_at(data, block.offset);
  return header && header->number == block.number;
}

}  // namespace extrae::raw
