// Finds the latest whole copy of each of a profile's tables.
#pragma once

#include <span>
#include <vector>

#include "offline/read/raw/files/chunk_scan.h"
#include "offline/read/raw/files/file_index.h"

namespace extrae::raw {

// `chunks` are those of totals, in order of stream.
std::vector<TotalsIndex> index_totals(std::span<const FoundChunk> chunks, ChunkStore& store);

}  // namespace extrae::raw
