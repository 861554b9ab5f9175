// Where chunks are read from: any number of raw files through a few descriptors, and copies of the chunks
// that were found in live files and in a running process's blocks, which may change or vanish at any moment.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "offline/io/scratch_file.h"
#include "shared/format/chunk.h"

namespace extrae::raw {

struct ChunkRef {
  uint64_t offset;  // of its header
  uint32_t source;
  uint32_t length;  // of its usable records, which is less than the header says if it was cut short
};

inline constexpr uint32_t kCopies = UINT32_MAX;
inline constexpr uint32_t kDecoded = UINT32_MAX - 1;
inline bool is_copy(const ChunkRef& chunk) { return chunk.source == kCopies; }

class ChunkStore {
 public:
  uint32_t add_file(std::string path);
  ChunkRef add_copy(const format::ChunkHeader& header, std::span<const std::byte> records);
  // Chunks from the run file `origin`, one after another. Returns the place of the first, without its length.
  ChunkRef add_decoded(std::span<const std::byte> chunks, const std::string& origin);
  // For bytes that hold whole chunks. Returns their offset among the copies.
  uint64_t add_copies(std::span<const std::byte> bytes) { return copies_.append(bytes); }

  // `position` counts from the chunk's header.
  void read(const ChunkRef& chunk, uint64_t position, std::span<std::byte> buffer);

  // "path at offset N", for messages.
  std::string describe(const ChunkRef& chunk) const;

 private:
  static constexpr size_t kMostOpenFiles = 16;

  std::vector<std::string> paths_;
  std::vector<std::pair<uint32_t, io::File>> open_files_;  // the last used comes first
  io::ScratchFile copies_;
  std::string origin_of_decoded_;
};

}  // namespace extrae::raw
