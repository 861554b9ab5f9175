// What a run file says about its run apart from the chunks, and which other parts it has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "offline/read/raw/files/file_index.h"

namespace extrae::raw::run_file {

// The manifest and each attachment are split into parts of this size. The last part of each is shorter.
inline constexpr size_t kSegmentSize = size_t{256} * 1024;
// What a byte of the manifest weighs, since a few of them make a finding or a process.
inline constexpr size_t kManifestWeight = 32;

// A block of the records of one file's threads.
struct BlockFacts {
  uint32_t file = 0;
  uint64_t first_ticks = UINT64_MAX;
  uint64_t last_ticks = 0;
  uint64_t records = 0;
};

struct AttachmentFacts {
  std::string name;
  uint64_t size = 0;
};

struct Manifest {
  // No stream has its chunks here, and the only threads are those that have none.
  std::vector<std::vector<FileIndex>> applications;
  std::vector<io::Finding> findings;
  std::vector<AttachmentFacts> attachments;
  uint32_t definition_blocks = 0;
  std::vector<BlockFacts> blocks;
};

std::string encode_manifest(Manifest manifest);
// Throws Malformed.
Manifest decode_manifest(std::string_view content);

}  // namespace extrae::raw::run_file
