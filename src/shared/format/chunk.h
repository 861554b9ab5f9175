// A chunk is a run of one stream's records that decodes on its own. In the live file it fills a slot and
// grows in place; in the data file it is complete and has a checksum.
#pragma once

#include <cstddef>
#include <cstdint>

namespace extrae::format {

inline constexpr uint32_t kChunkMagic = 0x4B4E48C5;

inline constexpr size_t kSmallSlotSize = size_t{16} * 1024;
inline constexpr size_t kLargeSlotSize = size_t{256} * 1024;

inline constexpr uint32_t kDefinitionStream = 0;
// The thread that loaded the library, or that called fork.
inline constexpr uint32_t kFirstThreadStream = 1;

inline constexpr uint32_t kNoRow = UINT32_MAX;

enum class Mount : uint32_t { kNever = 0, kResumed = 1, kSuspended = 2 };

// Where a thread's records belong. Each chunk restates it, so a lost chunk misplaces nothing after it.
struct ThreadContext {
  uint64_t virtual_thread = 0;  // the last one resumed
  Mount mount = Mount::kNever;
  uint32_t row = kNoRow;
  bool operator==(const ThreadContext&) const = default;
};

// In `lost`, in files of earlier releases: a thread's circular buffer overwrote those records, and the
// sequence numbers skip their chunks.
inline constexpr uint64_t kOverwritten = uint64_t{1} << 63;

struct ChunkHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t slot_kib;  // the size of the slot that holds or held it
  uint32_t stream;
  uint32_t sequence;  // from 0 in each stream and file
  uint32_t length;    // bytes of records that follow
  uint32_t os_thread;
  uint64_t base_ticks;
  uint64_t lost;  // records of this stream that were dropped just before this chunk
  ThreadContext context;
  uint64_t checksum;  // of the fields above and the records; 0 in a slot
};
static_assert(sizeof(ChunkHeader) == 64);

inline bool follows_overwritten(const ChunkHeader& chunk) { return (chunk.lost & kOverwritten) != 0; }
inline uint64_t records_missing_before(const ChunkHeader& chunk) { return chunk.lost & ~kOverwritten; }

}  // namespace extrae::format
