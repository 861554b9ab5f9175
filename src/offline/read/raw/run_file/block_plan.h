// Which chunks go into which block. A block of records has chunks of one process and about one time, so that
// a window needs few blocks and damage costs a short stretch.
#pragma once

#include <vector>

#include "offline/read/raw/files/indexed_run.h"
#include "offline/read/raw/run_file/block.h"
#include "offline/read/raw/run_file/manifest.h"

namespace extrae::raw::run_file {

struct PlannedChunk {
  Entry entry;
  ChunkRef ref;
  uint64_t first_ticks;
  uint64_t last_ticks;
};

using PlannedBlock = std::vector<PlannedChunk>;

struct BlockPlan {
  std::vector<PlannedBlock> definitions;  // with the tables of profiles
  std::vector<PlannedBlock> records;
};

// Reads every chunk once.
BlockPlan plan_blocks(IndexedRun& run, size_t block_weight, io::Progress& progress);

BlockFacts facts_of(const PlannedBlock& planned);
Block load_block(ChunkStore& store, const PlannedBlock& planned);

}  // namespace extrae::raw::run_file
