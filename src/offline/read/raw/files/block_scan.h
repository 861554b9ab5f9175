// Finds the chunks that a bounded recording has kept, in its data file and its live file.
#pragma once

#include <cstdint>

#include "offline/read/raw/files/chunk_scan.h"
#include "offline/read/raw/files/file_index.h"

namespace extrae::raw {

struct BlockScan {
  Kept kept;
  uint64_t missing_blocks = 0;
  uint64_t lasting_chunks = 0;  // the least that were written
  bool was_overtaken = false;   // the process reused blocks faster than they could be copied
};

struct BlockSource {
  const RawFile& file;
  const io::File& data;
  const io::File* live;  // or null
  bool is_running;       // so that its blocks are copied
  uint64_t earliest_wall_ns;
};

// In `scan`, a stream whose beginning was dropped is numbered from 0 again.
BlockScan scan_blocks(const BlockSource& source, ChunkStore& store, ChunkScan& scan, io::Progress& progress);

}  // namespace extrae::raw
