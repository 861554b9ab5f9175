// A block is the content of a part that holds chunks. It decodes on its own, and says where each belongs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "offline/read/raw/run_file/part.h"
#include "shared/format/chunk.h"
#include "shared/format/record.h"

namespace extrae::raw::run_file {

// Which streams of its FileIndex a chunk is among. Each table of a profile is a list of its own.
inline constexpr uint32_t kThreadList = 0;
inline constexpr uint32_t kDefinitionList = 1;
inline constexpr uint32_t kFirstTotalsList = 2;

// Each chunk repeats this, so that any one of them tells what is missing of its stream.
struct StreamFacts {
  uint32_t file = 0;  // counted through all applications
  uint32_t list = kThreadList;
  uint32_t id = 0;
  uint32_t os_thread = 0;
  uint64_t first_ticks = 0;
  uint32_t chunks = 0;
  // Only of a stream with several chunks.
  uint64_t records = 0;
  uint64_t last_ticks = 0;
};

struct Entry {
  StreamFacts stream;
  uint32_t length = 0;  // of its records, in bytes
  // Only in a stream with several chunks.
  uint32_t position = 0;
  uint64_t records_before = 0;
  uint64_t records = 0;
};

inline constexpr size_t kHeaderWords = sizeof(format::ChunkHeader) / format::kWordSize;
inline size_t words_of(const Entry& entry) { return kHeaderWords + entry.length / format::kWordSize; }

// A chunk may be a thread of its own, which takes far more of a reader's memory than its header does.
inline size_t weight_of(const Entry& entry) { return 512 + size_t{entry.length}; }

struct Block {
  std::vector<Entry> entries;
  std::vector<uint64_t> words;   // each chunk's header and records, as in a raw file
  uint64_t events_left_out = 0;  // by an outline
};

Content encode_block(Block block);
// Throws Malformed, also as soon as the chunks weigh more than the allowance.
Block decode_block(std::string_view content, size_t allowance);

}  // namespace extrae::raw::run_file
