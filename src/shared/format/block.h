// A bounded recording's data file is made of blocks of one size, which are reused. Each holds whole chunks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "shared/format/checksum.h"

namespace extrae::format {

// The version in the header of such a file, so that earlier releases refuse it.
inline constexpr uint32_t kBoundedVersion = 2;

inline constexpr uint32_t kBlockMagic = 0x4B4C42C5;

// The number of every block that holds the definition stream, and is never reused.
inline constexpr uint64_t kLastingBlock = 0;

// Definitions that are overwritten with the records of their time, such as anchors and the names of threads.
inline constexpr uint32_t kExpiringDefinitionStream = 0x7FFFFFFF;

// Writing it is what begins a block, and so what drops the block that was there.
struct BlockHeader {
  uint32_t magic;
  uint32_t size;             // of each block of the file, with this header
  uint64_t number;           // from 1, in the order in which they were begun
  uint64_t first_kept;       // blocks with lower numbers count as dropped from now on
  uint64_t begin_ticks;      // every record in an earlier block is older
  uint32_t previous_length;  // bytes that the chunks of the block with the number before take
  uint32_t lasting_chunks;   // how many the lasting blocks had by then
  uint64_t max_age_ns;       // 0 if there is no such limit
  uint64_t begin_wall_ns;
  uint64_t checksum;  // of the fields above
};
static_assert(sizeof(BlockHeader) == 64);

inline uint64_t block_checksum(const BlockHeader& header) {
  return hash(std::as_bytes(std::span(&header, 1)).first(offsetof(BlockHeader, checksum)));
}

inline bool is_block_header(const BlockHeader& header) {
  return header.magic == kBlockMagic && header.checksum == block_checksum(header);
}

// What the status of such a file has in place of the number of chunks. `length` is that of the chunks in the
// newest block.
constexpr uint64_t end_position(uint64_t newest_number, uint64_t length, uint64_t block_size) {
  return newest_number * block_size + length;
}

// What a chunk's header has as its checksum in that block, so that chunks of a dropped block fail theirs.
constexpr uint64_t checksum_in_block(uint64_t chunk_checksum, uint64_t block_number) {
  return chunk_checksum ^ block_number;
}

}  // namespace extrae::format
