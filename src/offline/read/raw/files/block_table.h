// The blocks of a bounded recording's data file, as their headers tell at one moment.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "offline/io/file.h"
#include "shared/format/block.h"

namespace extrae::raw {

struct Block {
  uint64_t offset = 0;
  uint64_t number = 0;
  std::optional<format::BlockHeader> header;  // none if it is damaged
};

struct BlockTable {
  uint32_t block_size = 0;  // 0 if no header can be read
  uint64_t first_kept = 1;
  std::map<uint64_t, Block> kept;  // by number
  std::vector<Block> lasting;
  std::vector<uint64_t> unlabelled;  // the offsets of blocks without a header: free ones, or damaged ones

  uint64_t newest() const { return kept.empty() ? 0 : kept.rbegin()->first; }
};

BlockTable read_block_table(const io::File& data);

// Adds the unlabelled blocks whose chunks show that they are kept or lasting.
void recover_unlabelled_blocks(const io::File& data, BlockTable& table);

// False if the block has been reused or freed since.
bool is_unchanged(const io::File& data, const Block& block);

}  // namespace extrae::raw
