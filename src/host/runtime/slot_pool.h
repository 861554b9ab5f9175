// The live file: threads' buffers as slots of a shared mapping, so the kernel keeps their content when the
// process dies. Without a usable file the slots are plain memory. Slots may be taken and given back with any
// lock held; the caller keeps the other calls apart from those.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shared/format/chunk.h"
#include "shared/format/file_header.h"
#include "shared/platform/futex_lock.h"
#include "shared/platform/guarded_file.h"

namespace extrae::runtime {

// A multiple of any page size.
inline constexpr size_t kSmallestSlab = size_t{64} * 1024;

class SlotPool {
 public:
  // Before anything else. `size` is a multiple of kSmallestSlab, and `large_slot_size` a power of two.
  void limit_to(uint64_t size, size_t large_slot_size);
  // An errno, or 0. It may be tried with one directory after another.
  int open(const platform::Path& directory, std::string_view stem, uint64_t file_id, bool is_private);

  // The slot has its size in `slot_kib`. Null if none can be had, which is normal for a large one.
  format::ChunkHeader* take_small();
  // Large slots that the user did not ask for are few.
  enum class Quota : uint8_t { kLimited, kUnlimited };
  format::ChunkHeader* take_large(Quota quota);
  void give_back(format::ChunkHeader* slot);

  // The most that was in use at once.
  uint64_t peak_size() const { return peak_size_.load(std::memory_order_relaxed); }

  bool survives_a_crash(const format::ChunkHeader* slot) const;

  // False if there never was one, or the program has removed it.
  bool has_file() const;
  // Quicker than close(), which must change every mapping.
  void unlink_file() const;

  // Cuts the slots off from the file. Threads may still store into them, to no effect.
  void close(bool keep_file);
  // Only once no thread holds a slot.
  void unmap();

 private:
  struct Slab {
    std::byte* memory;
    size_t size;
    bool is_in_file;
  };
  struct SizeClass {
    format::ChunkHeader* first_free = nullptr;
    std::byte* unused = nullptr;  // the part of the newest slab that was never handed out
    size_t unused_size = 0;
    size_t total_size = 0;
  };

  int add_slab(SizeClass& size_class, size_t size, bool in_file);
  size_t next_slab_size(const SizeClass& size_class, size_t least, uint64_t limit) const;
  format::ChunkHeader* take(SizeClass& size_class, size_t slot_size);

  platform::FutexLock lock_;
  platform::GuardedFile file_;
  format::LiveHeader* header_ = nullptr;
  uint64_t file_size_ = 0;
  uint64_t size_limit_ = UINT64_MAX;
  size_t large_slot_size_ = format::kLargeSlotSize;
  std::atomic<uint64_t> peak_size_{0};  // a hint
  SizeClass small_;
  SizeClass large_;
  bool large_is_exhausted_ = false;
  size_t slab_count_ = 0;
  std::array<Slab, 4096> slabs_;  // not initialised, so that unused entries cost no memory
};

}  // namespace extrae::runtime
