// Puts decoded chunks into their streams, and marks where chunks are missing.
#pragma once

#include <span>
#include <vector>

#include "offline/read/raw/files/file_index.h"
#include "offline/read/raw/run_file/block.h"

namespace extrae::raw::run_file {

struct DecodedChunk {
  Entry entry;
  ChunkRef ref;
};

// Whether that file can have the chunk.
bool fits(const Entry& entry, std::span<FileIndex* const> files);

// `files` are as the manifest has them, and every chunk fits. Where a thread lacks chunks it gets an empty
// one that counts their records as lost, which the merger takes for a gap.
void assemble_streams(std::vector<DecodedChunk> chunks, std::span<FileIndex* const> files, ChunkStore& store);

}  // namespace extrae::raw::run_file
