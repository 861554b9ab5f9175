// Finds the chunks in a data file and in a live file, passing over whatever is not one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "offline/io/file.h"
#include "offline/io/progress.h"
#include "offline/read/raw/files/chunk_store.h"

namespace extrae::raw {

struct FoundChunk {
  ChunkRef ref;
  uint64_t base_ticks;
  uint32_t stream;
  uint32_t sequence;
  uint32_t os_thread;
  bool is_verified;  // by its checksum; otherwise its records are only known to be well formed
  std::optional<uint64_t> overwritten;  // how many records, if a circular buffer left a gap before it
};

// Bytes that are not zero and are not a good chunk.
struct BadRange {
  uint64_t offset = 0;
  // If it starts like a chunk, which one it claims to be.
  bool has_header = false;
  uint32_t stream = 0;
  uint32_t sequence = 0;
};

struct ChunkScan {
  std::vector<FoundChunk> chunks;
  std::vector<BadRange> bad_ranges;
  bool has_damaged_live_file = false;
};

FoundChunk found_chunk(const format::ChunkHeader& header, ChunkRef ref, bool is_verified);

// Whether a chunk or a slot could have this header.
bool is_plausible(const format::ChunkHeader& header);

// The header, if `bytes` begin with a plausible one and have all its records. Its checksum is not verified.
std::optional<format::ChunkHeader> whole_chunk_at(std::span<const std::byte> bytes);

void scan_data_file(const io::File& file, uint32_t source, ChunkScan& scan, io::Progress& progress);

// Safe while the process runs, if the data file is scanned afterwards: a chunk that leaves its slot
// meanwhile is there by then. Slots from `end` on are left out.
void scan_live_file(const io::File& file, ChunkStore& store, ChunkScan& scan, uint64_t end = UINT64_MAX);

}  // namespace extrae::raw
