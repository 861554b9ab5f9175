// The blocks of a bounded recording's data file: which are kept, which is dropped next, and where a chunk
// goes. Writes take turns, as they would in the kernel anyway, so a kill leaves no hole before the last
// chunk. Its lock is taken last. Methods that write need a HostGuard, and return an errno, or 0.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "host/runtime/bound.h"
#include "shared/format/block.h"
#include "shared/format/chunk.h"
#include "shared/platform/futex_lock.h"
#include "shared/platform/guarded_file.h"

namespace extrae::runtime {

class TickClock;

class BlockRing {
 public:
  // Begins the first lasting block. The arguments must outlive this object.
  int open(platform::GuardedFile& file, const Bound& bound, const TickClock& clock);
  bool is_open() const { return file_ != nullptr; }
  void release();

  // `header` has its plain checksum. A chunk of the definition stream replaces a shorter one with its number.
  int write(const format::ChunkHeader& header, std::span<const std::byte> records);
  // With an age alone, ends the current block if it is old, so that a quiet process drops blocks too.
  void follow_age();
  // The most that threads' slots have held at once. A circular buffer keeps that much more, since they may
  // all be written together, long after their records were made.
  void allow_for_slots(uint64_t bytes) { slot_bytes_.store(bytes, std::memory_order_relaxed); }

  // Hints: they order nothing.
  uint64_t newest() const { return newest_.load(std::memory_order_relaxed); }
  uint64_t first_kept() const { return first_kept_.load(std::memory_order_relaxed); }
  uint64_t file_size() const { return uint64_t{count_.load(std::memory_order_relaxed)} * bound_->block_size; }

  // As format::end_position. Not while others write.
  uint64_t end_position() const { return format::end_position(newest(), length_, bound_->block_size); }

 private:
  enum class Use : uint8_t { kFree, kLasting, kRing };
  struct Block {
    uint64_t begin_ns;
    uint32_t next;  // the index of the block with the next number
    Use use;
  };

  int write_lasting(const format::ChunkHeader& header, std::span<const std::byte> records);
  int write_in_newest(format::ChunkHeader header, std::span<const std::byte> records);
  int begin_block(Use use, bool must_reuse = false);
  uint64_t kept_count() const { return newest() + 1 - first_kept(); }
  bool may_grow() const;
  uint64_t count_expired(uint64_t now_ns) const;
  int take_free_block(uint32_t& index);
  void drop_oldest(uint32_t reused);
  uint64_t offset_of(uint32_t index) const;
  uint64_t capacity() const { return bound_->block_size - sizeof(format::BlockHeader); }

  platform::GuardedFile* file_ = nullptr;
  const Bound* bound_ = nullptr;
  const TickClock* clock_ = nullptr;
  std::atomic<uint64_t> slot_bytes_{0};

  platform::FutexLock lock_;
  std::span<Block> blocks_;         // by index in the file, with room for more
  std::atomic<uint32_t> count_{0};  // in the file
  uint32_t first_free_ = 0;         // no block before it is free
  std::atomic<uint64_t> newest_{0};
  std::atomic<uint64_t> first_kept_{1};
  uint32_t oldest_index_ = 0;
  uint32_t newest_index_ = 0;
  size_t length_ = 0;  // of the chunks in the newest block
  uint32_t lasting_blocks_ = 0;
  uint32_t lasting_index_ = 0;
  uint32_t lasting_chunks_ = 0;
  size_t lasting_length_ = 0;  // of the chunks in that block, before the last
  size_t last_lasting_size_ = 0;
};

}  // namespace extrae::runtime
